#include "tui/page.h"

#include "base/memory.h"
#include "tui/state.h"

/* Figures that leave less room than this for names are cut down to one event's. */
enum { MIN_TEXT_WIDTH = 36 };
enum { PRINTED_WIDTH = 1000 };

void *page_create(const struct page_class *class, struct viewer *viewer, size_t size)
{
	struct page *page = memory_allocate(1, size);
	*page = (struct page){ .class = class, .viewer = viewer, .is_stale = true };
	return page;
}

void page_destroy(struct page *page)
{
	if (page->class->deinit)
		page->class->deinit(page);
	sheet_deinit(&page->sheet);
	map_deinit(&page->folds);
	free(page);
}

const struct sheet_row *page_selected(const struct page *page)
{
	return page->cursor < page->sheet.rows.count ? &page->sheet.rows.items[page->cursor] : NULL;
}

void page_invalidate(struct page *page)
{
	if (page_selected(page))
		page->selected = *page_selected(page);
	sheet_deinit(&page->sheet);
	page->is_stale = true;
}

static bool figures_crowd_text(const struct page *page)
{
	size_t width = (size_t)page->class->margin;
	vector_for_each(column, &page->sheet.columns)
		width += column->is_text ? 0 : column->width + 2;
	return width + MIN_TEXT_WIDTH > page->width;
}

static void build(struct page *page, size_t width)
{
	page->width = width;
	struct view_options options = page->viewer->view;
	options.fold = page->fold;
	options.folds = &page->folds;
	page->class->build(page, &options);
	if (page->viewer->profile->events.count > 1 && figures_crowd_text(page)) {
		sheet_deinit(&page->sheet);
		options.only_event = true;
		page->class->build(page, &options);
	}
}

/* The row itself; if that is gone, the last one that starts at or before its offset. */
static size_t find_again(const struct page *page, const struct sheet_row *wanted)
{
	const struct sheet_row *rows = page->sheet.rows.items, *nearest = NULL;
	vector_for_each(row, &page->sheet.rows) {
		if (row->identity == wanted->identity)
			return (size_t)(row - rows);
		bool is_candidate = (row->kind == ROW_ENTRY || row->kind == ROW_COLD) &&
				    row->size && row->offset <= wanted->offset;
		if (is_candidate && (!nearest || row->offset > nearest->offset))
			nearest = row;
	}
	return nearest ? (size_t)(nearest - rows) : 0;
}

void page_refresh(struct page *page)
{
	if (page->width != (size_t)COLS)
		page_invalidate(page);
	if (!page->is_stale)
		return;
	build(page, (size_t)COLS);
	page->is_stale = false;
	page->hottest = 0;
	vector_for_each(row, &page->sheet.rows)
		page->hottest = MAX(page->hottest, row->percent);
	if (!page->selected.cells)
		return;
	size_t above = page->cursor - MIN(page->top, page->cursor);
	page->cursor = find_again(page, &page->selected);
	page->top = page->cursor - MIN(above, page->cursor);
}

void page_print(struct page *page, FILE *stream)
{
	page_invalidate(page);
	build(page, PRINTED_WIDTH);
	sheet_print(&page->sheet, stream, false);
	sheet_deinit(&page->sheet);
}

void page_describe_line(struct text *description, struct text *line)
{
	text_append_printable(description, text_string(line));
	text_append(description, "\n");
	text_truncate(line, 0);
}

void page_jump(struct page *page, size_t row)
{
	page->cursor = row;
	page->wants_centering = true;
}

static size_t moved(size_t position, ptrdiff_t distance, size_t last)
{
	return distance < 0 ? position - MIN(position, (size_t)-distance)
			    : MIN(position + (size_t)distance, last);
}

static size_t last_top(const struct page *page)
{
	return page->sheet.rows.count - MIN(page->sheet.rows.count, (size_t)MAX(page->height, 1));
}

static void move_cursor(struct page *page, ptrdiff_t rows)
{
	page->cursor = moved(page->cursor, rows, MAX(page->sheet.rows.count, 1) - 1);
}

void page_scroll(struct page *page, ptrdiff_t rows)
{
	page->top = moved(page->top, rows, last_top(page));
	move_cursor(page, rows);
}

void page_reveal_cursor(struct page *page)
{
	size_t height = (size_t)MAX(page->height, 1);
	bool is_visible = page->cursor >= page->top && page->cursor - page->top < height;
	if (!is_visible && page->wants_centering)
		page->top = page->cursor - MIN(page->cursor, height / 2);
	else if (!is_visible)
		page->top = page->cursor < page->top ? page->cursor : page->cursor - height + 1;
	page->top = MIN(page->top, last_top(page));
	page->wants_centering = false;
}

/* An open row's hits are in the rows below it. */
static bool is_hot(const struct sheet_row *row)
{
	return row->percent > 0 && row->fold != FOLD_OPEN;
}

static int compare_heat(const struct sheet_row *left, const struct sheet_row *right)
{
	return COMPARE(right->percent, left->percent) ?: COMPARE(left, right);
}

/* The next hot row after `from` in the order of heat, or before it if `direction` is -1. */
static const struct sheet_row *next_by_heat(const struct page *page, const struct sheet_row *from,
					    int direction)
{
	const struct sheet_row *best = NULL;
	vector_for_each(row, &page->sheet.rows)
		if (is_hot(row) && (!from || compare_heat(row, from) == direction) &&
		    (!best || compare_heat(best, row) == direction))
			best = row;
	return best;
}

static void go_by_heat(struct page *page, const struct sheet_row *from, int direction)
{
	const struct sheet_row *row =
		next_by_heat(page, from && is_hot(from) ? from : NULL, direction)
			?: next_by_heat(page, NULL, direction);
	if (row)
		page_jump(page, (size_t)(row - page->sheet.rows.items));
	else
		viewer_say(page->viewer, "No row has hits");
}

void page_set_fold(struct page *page, const struct sheet_row *row, enum fold_state fold)
{
	map_put(&page->folds, row->identity, fold);
	page_invalidate(page);
	page_refresh(page);
}

/* On a row with nothing to unfold, folds what it is in. */
static void toggle_fold(struct page *page)
{
	const struct sheet_row *row = page_selected(page);
	size_t number = page->cursor;
	if (row && row->fold == FOLD_NONE) {
		unsigned depth = row->depth + (row->kind == ROW_CLOSE);
		while (number && !(row->fold == FOLD_OPEN && row->depth < depth))
			row = &page->sheet.rows.items[--number];
		row = row->fold == FOLD_OPEN && row->depth < depth ? row : NULL;
	}
	if (!row) {
		viewer_say(page->viewer, "Nothing to fold or unfold here");
		return;
	}
	page->cursor = number;
	page_set_fold(page, row, row->fold == FOLD_OPEN ? FOLD_CLOSED : FOLD_OPEN);
}

static void cycle_all_folds(struct page *page)
{
	static const char *const outcomes[] = { [FOLD_NONE] = "What has hits is unfolded",
						[FOLD_OPEN] = "All is unfolded",
						[FOLD_CLOSED] = "All is folded" };
	bool has_closed = false;
	vector_for_each(row, &page->sheet.rows)
		has_closed |= row->fold == FOLD_CLOSED;
	page->fold = page->fold == FOLD_CLOSED		     ? FOLD_NONE
		     : page->fold == FOLD_NONE && has_closed ? FOLD_OPEN
							     : FOLD_CLOSED;
	map_deinit(&page->folds);
	page_invalidate(page);
	viewer_say(page->viewer, "%s", outcomes[page->fold]);
}

bool page_handle(struct page *page, enum request request)
{
	ptrdiff_t screen = MAX(page->height, 1), all = (ptrdiff_t)page->sheet.rows.count;
	size_t sideways = (size_t)MAX(COLS / 4, 1);
	switch (request) {
	case REQUEST_UP:
	case REQUEST_DOWN:
		move_cursor(page, request == REQUEST_UP ? -1 : 1);
		return true;
	case REQUEST_PAGE_UP:
	case REQUEST_PAGE_DOWN:
		page_scroll(page, request == REQUEST_PAGE_UP ? -screen : screen);
		return true;
	case REQUEST_FIRST:
	case REQUEST_LAST:
		move_cursor(page, request == REQUEST_FIRST ? -all : all);
		return true;
	case REQUEST_SCROLL_LEFT:
		page->left -= MIN(page->left, sideways);
		return true;
	case REQUEST_SCROLL_RIGHT:
		page->left += MIN(page->hidden_right, sideways);
		return true;
	case REQUEST_HOTTEST:
		go_by_heat(page, NULL, 1);
		return true;
	case REQUEST_NEXT_HOTTEST:
	case REQUEST_PREVIOUS_HOTTEST:
		go_by_heat(page, page_selected(page), request == REQUEST_NEXT_HOTTEST ? 1 : -1);
		return true;
	case REQUEST_FOLD:
		toggle_fold(page);
		return true;
	case REQUEST_FOLD_ALL:
		cycle_all_folds(page);
		return true;
	default:
		return false;
	}
}
