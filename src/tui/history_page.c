/* Each hot type's share over time. */
#include "render/report/history_view.h"
#include "tui/pages.h"

static void build(struct page *page, const struct view_options *options)
{
	const struct viewer *viewer = page->viewer;
	history_view_build(&page->sheet, viewer->profile, options, page->width,
			   !viewer->canvas.is_unicode);
}

static bool handle(struct page *page, enum request request, const struct sheet_row *row)
{
	struct viewer *viewer = page->viewer;
	if (request == REQUEST_HISTORY)
		viewer_pop(viewer);
	else if (request == REQUEST_OPEN && row && row->kind == ROW_ENTRY)
		members_page_open(viewer, viewer->profile->types.items[row->number]);
	else
		return false;
	return true;
}

static const struct page_class history_class = {
	.name = "history",
	.scope = SCOPE_HISTORY,
	.build = build,
	.handle = handle,
};

void history_page_open(struct viewer *viewer)
{
	viewer_push(viewer, page_create(&history_class, viewer, sizeof(struct page)));
}
