#include "tui/follow.h"

#include "tui/pages.h"
#include "tui/screen.h"

/* A page that cannot follow is closed, with those that were opened from it. The others go on. */
static struct error *move_pages(struct viewer *viewer, const struct profile *profile)
{
	viewer_invalidate(viewer);
	viewer->profile = profile;
	annotator_follow(&viewer->annotator, profile);
	viewer->view.event = MIN(viewer->view.event, profile->events.count - 1);
	for (size_t i = 0; i < viewer->pages.count; i++) {
		struct page *page = viewer->pages.items[i];
		struct error *error = page->class->follow ? page->class->follow(page) : NULL;
		if (!error)
			continue;
		while (viewer->pages.count > i)
			viewer_pop(viewer);
		if (!viewer->pages.count)
			return error;
		viewer_say_error(viewer, error);
	}
	return viewer->pages.count ? NULL : table_page_open(viewer);
}

static struct error *update(struct viewer *viewer)
{
	struct live_profile *live = viewer->start->live;
	struct profile *profile;
	live->keeps_idle_binaries = viewer->pages.count > 1;
	TRY(live_profile_update(live, &profile));
	if (profile)
		TRY(move_pages(viewer, profile));
	viewer->pace = live->is_complete ? PACE_ENDED : profile ? PACE_LIVE : PACE_IDLE;
	if (live->is_complete && !viewer_say_error(viewer, live_profile_check_end(live)))
		viewer_say(viewer, "The target has ended%s; q quits",
			   viewer->pages.count ? ", and this is the last view"
					       : " with no samples");
	return NULL;
}

bool follow_poll(struct viewer *viewer)
{
	if (!live_profile_poll(viewer->start->live) || viewer->pace == PACE_FROZEN)
		return false;
	viewer->pace = PACE_UPDATING;
	screen_draw(viewer);
	viewer_delay_progress(viewer);
	struct error *error = update(viewer);
	if (error) {
		viewer->pace = PACE_FROZEN;
		viewer_say(viewer, "Frozen until f: %s", error->message);
		error_destroy(error);
	}
	return true;
}

void follow_toggle_freeze(struct viewer *viewer)
{
	if (viewer->pace == PACE_ENDED) {
		viewer_say(viewer, "The target has ended, so the view stays as it is");
	} else if (viewer->pace == PACE_FROZEN) {
		viewer->pace = PACE_LIVE;
		viewer->start->live->next_update = 0;
	} else {
		viewer->pace = PACE_FROZEN;
	}
}
