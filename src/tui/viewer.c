#include "tui/viewer.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "render/figures.h"
#include "tui/folds.h"
#include "tui/follow.h"
#include "tui/pages.h"
#include "tui/screen.h"
#include "tui/search.h"
#include "tui/terminal.h"

enum { WHEEL_ROWS = 3 };

static bool show_progress(void *context, const char *binary, size_t done, size_t total)
{
	struct viewer *viewer = context;
	if (done >= total || milliseconds_now() < viewer->next_progress)
		return true;
	viewer_delay_progress(viewer);
	AUTO_TEXT line = { 0 };
	if (total == PROGRESS_LOADING)
		text_append(&line, "Analysing (Esc stops): loading ");
	else
		text_append_format(&line, "Analysing (Esc stops): %zu of %zu functions of ", done,
				   total);
	text_append_printable(&line, binary);
	screen_draw_status(viewer, text_string(&line), false);
	return !keyboard_asks_to_stop(&viewer->keyboard);
}

static void direct_progress(const struct profile *profile,
			    bool (*progress)(void *, const char *, size_t, size_t), void *context)
{
	for (size_t i = 0; i < profile->recording->binaries.count; i++)
		if (profile->binaries[i].analysis)
			analysis_set_progress(profile->binaries[i].analysis, progress, context);
}

static void show_figure(struct viewer *viewer, enum figure_kind kind, const char *name)
{
	viewer->view.hides_percent = kind != FIGURE_PERCENT;
	viewer->view.shows_period = kind == FIGURE_PERIOD;
	viewer->view.shows_samples = kind == FIGURE_SAMPLES;
	viewer_invalidate(viewer);
	viewer_say(viewer, "%s", name);
}

static void cycle_figure(struct viewer *viewer)
{
	if (!viewer->view.hides_percent)
		show_figure(viewer, FIGURE_PERIOD, "Period");
	else if (viewer->view.shows_period)
		show_figure(viewer, FIGURE_SAMPLES, "Samples");
	else
		show_figure(viewer, FIGURE_PERCENT, "Percent");
}

static void cycle_mode(struct viewer *viewer)
{
	struct view_options *view = &viewer->view;
	bool was_raw = view->hides_percent;
	view->percent_is_global = !was_raw && !view->percent_is_global;
	if (was_raw)
		show_figure(viewer, FIGURE_PERCENT,
			    "block: percent of this type, list or function");
	else if (view->percent_is_global)
		show_figure(viewer, FIGURE_PERCENT, "global: percent of all samples");
	else
		show_figure(viewer, FIGURE_SAMPLES, "raw: the number of samples");
}

static void next_event(struct viewer *viewer)
{
	size_t count = viewer->profile->events.count;
	viewer->view.event = (viewer->view.event + 1) % count;
	viewer_invalidate(viewer);
	viewer_say(viewer, "Event %zu of %zu: %s", viewer->view.event + 1, count,
		   viewer->profile->events.items[viewer->view.event].name);
}

/* Never over an earlier file. */
static void print_page(struct viewer *viewer, struct page *page)
{
	AUTO_TEXT path = { 0 };
	FILE *stream = NULL;
	for (unsigned number = 1; !stream && (number == 1 || errno == EEXIST); number++) {
		text_truncate(&path, 0);
		text_append_format(&path, "dtprof-%s-%u.txt", page->class->name, number);
		stream = fopen(path.bytes, "wxe");
	}
	if (stream) {
		page_print(page, stream);
		bool has_failed = ferror(stream);
		if (fclose(stream) == 0 && !has_failed) {
			viewer_say(viewer, "Printed to %s", path.bytes);
			return;
		}
	}
	viewer_say(viewer, "Cannot write %s: %s", path.bytes, strerror(errno));
	if (stream)
		unlink(path.bytes);
}

static void handle_request(struct viewer *viewer, struct page *page, enum request request)
{
	switch (request) {
	case REQUEST_BACK:
		if (viewer->pages.count > 1)
			viewer_pop(viewer);
		else
			viewer_say(viewer, "This is the first view; q quits");
		break;
	case REQUEST_FOLD:
		folds_toggle(page);
		break;
	case REQUEST_FOLD_ALL:
		folds_cycle_all(page);
		break;
	case REQUEST_SEARCH:
		search_prompt(viewer);
		break;
	case REQUEST_NEXT_MATCH:
	case REQUEST_PREVIOUS_MATCH:
		search_again(viewer, request == REQUEST_NEXT_MATCH ? 1 : -1);
		break;
	case REQUEST_CYCLE_FIGURE:
		cycle_figure(viewer);
		break;
	case REQUEST_CYCLE_MODE:
		cycle_mode(viewer);
		break;
	case REQUEST_TOGGLE_LIBRARY:
		viewer_toggle(viewer, &viewer->view.shows_library, "The library's frames are shown",
			      "The library's frames are hidden");
		break;
	case REQUEST_NEXT_EVENT:
		next_event(viewer);
		break;
	case REQUEST_SUMMARY:
		summary_page_open(viewer);
		break;
	case REQUEST_HISTORY:
		history_page_open(viewer);
		break;
	case REQUEST_FREEZE:
		follow_toggle_freeze(viewer);
		break;
	case REQUEST_PRINT:
		print_page(viewer, page);
		break;
	case REQUEST_REDRAW:
		clearok(curscr, true);
		break;
	case REQUEST_HELP:
		if (page->class->scope == SCOPE_TEXT)
			viewer_pop(viewer);
		else
			help_page_open(viewer);
		break;
	case REQUEST_QUIT:
		viewer->is_done = true;
		break;
	default:
		viewer_say(viewer, "That key does nothing here; h lists the keys");
	}
}

static void dispatch(struct viewer *viewer, enum request request)
{
	struct page *page = viewer_page(viewer);
	if (!(page->class->handle && page->class->handle(page, request, page_selected(page))) &&
	    !page_handle(page, request))
		handle_request(viewer, page, request);
	if (viewer->link.access)
		members_page_open_access(viewer, viewer->link.table, TAKE(viewer->link.access));
}

static void click(struct page *page, int line)
{
	int distance = line - page->first_line;
	if (distance >= 0 && distance < page->height &&
	    page->top + (size_t)distance < page->sheet.rows.count)
		page->cursor = page->top + (size_t)distance;
}

static void handle_key(struct viewer *viewer, struct key_press press)
{
	struct page *page = viewer_page(viewer);
	text_truncate(&viewer->message, 0);
	viewer_delay_progress(viewer);
	if (press.key == KEY_HANGUP)
		viewer->is_done = true;
	else if (press.key == KEY_WHEEL_UP || press.key == KEY_WHEEL_DOWN)
		page_scroll(page, press.key == KEY_WHEEL_UP ? -WHEEL_ROWS : WHEEL_ROWS);
	else if (press.key == KEY_CLICK)
		click(page, press.line);
	else if (press.key != KEY_IGNORED && press.key != KEY_RESIZE)
		dispatch(viewer,
			 binding_request(press.key, viewer_scope(viewer, page->class->scope)));
}

static void handle_key_with_no_page(struct viewer *viewer, int key)
{
	enum request request = binding_request(key, SCOPE_TEXT | SCOPE_LIVE);
	viewer->is_done = key == KEY_HANGUP || request == REQUEST_QUIT;
	if (request == REQUEST_FREEZE) {
		text_truncate(&viewer->message, 0);
		follow_toggle_freeze(viewer);
	}
}

static struct error *browse_live(struct viewer *viewer)
{
	struct live_profile *live = viewer->start->live;
	live->options.analysis.progress = show_progress;
	live->options.analysis.progress_context = viewer;
	viewer->pace = PACE_IDLE;
	screen_draw(viewer);
	bool is_untouched = true;
	while (!viewer->is_done) {
		struct key_press press = keyboard_read_within(
			&viewer->keyboard, (int)MIN(live->delay, LIVE_POLL_MILLISECONDS));
		bool is_key = press.key != KEY_TIMEOUT;
		if (is_key && viewer->pages.count) {
			is_untouched &= press.key == KEY_RESIZE;
			handle_key(viewer, press);
		} else if (is_key) {
			handle_key_with_no_page(viewer, press.key);
		}
		if (viewer->is_done || !(follow_poll(viewer) || is_key))
			continue;
		/* The first table often has only a program's start-up, whose rows soon sink. */
		if (is_untouched && viewer->pages.count) {
			page_refresh(viewer_page(viewer));
			page_handle(viewer_page(viewer), REQUEST_FIRST);
		}
		screen_draw(viewer);
	}
	return NULL;
}

static struct error *browse_pages(struct viewer *viewer)
{
	const struct viewer_start *start = viewer->start;
	TRY(table_page_open(viewer));
	if (start->types && start->types->count == 1)
		members_page_open(viewer, start->types->items[0]);
	else if (start->functions && start->functions->count == 1 &&
		 code_page_open_site(viewer, start->functions->items[0].site))
		dispatch(viewer, REQUEST_HOTTEST);
	while (!viewer->is_done) {
		screen_draw(viewer);
		handle_key(viewer, keyboard_read(&viewer->keyboard));
	}
	return NULL;
}

static struct error *browse_recorded(struct viewer *viewer)
{
	const struct profile *profile = viewer->profile;
	annotator_init(&viewer->annotator, profile, &viewer->start->source);
	direct_progress(profile, show_progress, viewer);
	struct error *error = browse_pages(viewer);
	direct_progress(profile, profile->options.analysis.progress,
			profile->options.analysis.progress_context);
	return error;
}

struct error *viewer_run(const struct viewer_start *start)
{
	if (!terminal_open())
		return error_create("cannot take over the terminal; --stdio prints text");
	struct viewer viewer = { .profile = start->profile,
				 .start = start,
				 .annotator.sources.options = start->source,
				 .view = start->view,
				 .code = start->code };
	viewer.code.shows_offsets = true;
	canvas_init(&viewer.canvas, start->has_color);

	struct error *error = start->live ? browse_live(&viewer) : browse_recorded(&viewer);

	terminal_close();
	while (viewer.pages.count)
		viewer_pop(&viewer);
	vector_deinit(&viewer.pages);
	annotator_deinit(&viewer.annotator);
	keyboard_deinit(&viewer.keyboard);
	text_deinit(&viewer.search);
	text_deinit(&viewer.message);
	return error;
}
