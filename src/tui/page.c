#include "tui/page.h"

#include "base/memory.h"

/* Figures that leave less room than this for names are cut down to one event's. */
enum { MIN_TEXT_WIDTH = 36 };
enum { PRINTED_WIDTH = 1000 };

/* Pages further back than this give up their sheets, so that a long walk takes little memory. */
enum { PAGES_WITH_SHEETS = 8 };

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

static void build(struct page *page, size_t width, bool unfolds_all)
{
	page->width = width;
	struct view_options options = page->viewer->view;
	options.fold = unfolds_all ? FOLD_OPEN : page->fold;
	options.folds = unfolds_all ? NULL : &page->folds;
	page->class->build(page, &options);
	if (page->viewer->profile->events.count > 1 && figures_crowd_text(page)) {
		sheet_deinit(&page->sheet);
		options.only_event = true;
		page->class->build(page, &options);
	}
}

static struct sheet build_aside(struct page *page, size_t width, bool unfolds_all)
{
	struct page shown = *page;
	page->sheet = (struct sheet){ 0 };
	build(page, width, unfolds_all);
	struct sheet built = page->sheet;
	*page = shown;
	return built;
}

struct sheet page_build_copy(struct page *page)
{
	return build_aside(page, page->width, false);
}

struct sheet page_build_unfolded(struct page *page)
{
	return build_aside(page, page->width, true);
}

size_t page_find(const struct sheet *sheet, const struct sheet_row *wanted)
{
	const struct sheet_row *rows = sheet->rows.items, *nearest = NULL;
	vector_for_each(row, &sheet->rows) {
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
	build(page, (size_t)COLS, false);
	page->is_stale = false;
	page->hottest = 0;
	vector_for_each(row, &page->sheet.rows)
		page->hottest = MAX(page->hottest, row->percent);
	if (!page->selected.cells)
		return;
	size_t above = page->cursor - MIN(page->top, page->cursor);
	page->cursor = page_find(&page->sheet, &page->selected);
	/* The hottest rows of a live view stay in sight when the selected one sinks. */
	if (page->top || !page->viewer->start->live)
		page->top = page->cursor - MIN(above, page->cursor);
}

void page_print(struct page *page, FILE *stream)
{
	AUTO_SHEET sheet = build_aside(page, PRINTED_WIDTH, false);
	sheet_print(&sheet, stream, false);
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
	default:
		return false;
	}
}

void viewer_push(struct viewer *viewer, struct page *page)
{
	if (viewer->pages.count >= PAGES_WITH_SHEETS)
		page_invalidate(viewer->pages.items[viewer->pages.count - PAGES_WITH_SHEETS]);
	vector_push(&viewer->pages, page);
	page_refresh(page);
}

void viewer_pop(struct viewer *viewer)
{
	page_destroy(vector_pop(&viewer->pages));
}

void viewer_invalidate(struct viewer *viewer)
{
	vector_for_each(page, &viewer->pages)
		page_invalidate(*page);
}

void viewer_toggle(struct viewer *viewer, bool *option, const char *if_set, const char *if_clear)
{
	*option = !*option;
	viewer_invalidate(viewer);
	viewer_say(viewer, "%s", *option ? if_set : if_clear);
}
