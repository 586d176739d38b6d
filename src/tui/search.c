#include "tui/search.h"

#include <limits.h>
#include <string.h>

#include "tui/screen.h"

const char *search_find(const char *line, const struct text *search)
{
	if (!search->length)
		return NULL;
	return strpbrk(search->bytes, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
		       ? strstr(line, search->bytes)
		       : strcasestr(line, search->bytes);
}

/* Looks at every row once, from the one that is `first_step` rows from the cursor. */
static bool go_to_match(struct page *page, int direction, size_t first_step)
{
	size_t count = page->sheet.rows.count;
	AUTO_TEXT line = { 0 };
	for (size_t step = first_step; step < count + first_step; step++) {
		size_t number = (page->cursor + (direction > 0 ? step : count - step)) % count;
		text_truncate(&line, 0);
		sheet_format_row(&page->sheet, &page->sheet.rows.items[number], &line);
		if (search_find(text_string(&line), &page->viewer->search)) {
			page_jump(page, number);
			return true;
		}
	}
	return false;
}

/* Tries again with every row unfolded, and stays so only if that finds a match. */
static bool go_to_folded_match(struct page *page, int direction)
{
	struct page before = *page;
	page->sheet = (struct sheet){ 0 };
	page->folds = (struct map){ 0 };
	page->fold = FOLD_OPEN;
	if (page_selected(&before))
		page->selected = *page_selected(&before);
	page_invalidate(page);
	page_refresh(page);
	bool is_found = go_to_match(page, direction, 0);
	sheet_deinit(is_found ? &before.sheet : &page->sheet);
	if (is_found)
		map_deinit(&before.folds);
	else
		*page = before;
	return is_found;
}

static bool has_folded_rows(const struct page *page)
{
	vector_for_each(row, &page->sheet.rows)
		if (row->fold == FOLD_CLOSED)
			return true;
	return false;
}

static void search(struct viewer *viewer, int direction, size_t first_step)
{
	struct page *page = viewer_page(viewer);
	if (!viewer->search.length)
		viewer_say(viewer, "Press / to say what to search for");
	else if (!go_to_match(page, direction, first_step) &&
		 !(has_folded_rows(page) && go_to_folded_match(page, direction)))
		viewer_say(viewer, "Not found: %s", text_string(&viewer->search));
}

void search_again(struct viewer *viewer, int direction)
{
	search(viewer, direction, 1);
}

static void erase_character(struct text *typed)
{
	size_t length = typed->length - (typed->length > 0);
	while (length && (typed->bytes[length] & 0xc0) == 0x80)
		length--;
	text_truncate(typed, length);
}

/* False if the user thinks better of it. */
static bool read_line(struct viewer *viewer, struct text *typed)
{
	for (;;) {
		AUTO_TEXT prompt = { 0 };
		text_append(&prompt, "Search: ");
		text_append_printable(&prompt, text_string(typed));
		screen_draw_status(viewer, text_string(&prompt), true);
		int key = keyboard_read(&viewer->keyboard).key;
		if (key == '\r' || key == KEY_ESCAPE || key == KEY_HANGUP)
			return key == '\r';
		if (key == KEY_RESIZE) {
			screen_draw(viewer);
		} else if (key == KEY_BACKSPACE) {
			erase_character(typed);
		} else if (key == KEY_CONTROL('U')) {
			text_truncate(typed, 0);
		} else if (key >= ' ' && key <= UCHAR_MAX) {
			text_append_format(typed, "%c", key);
		}
	}
}

void search_prompt(struct viewer *viewer)
{
	AUTO_TEXT typed = { 0 };
	curs_set(1);
	bool is_entered = read_line(viewer, &typed);
	curs_set(0);
	if (!is_entered)
		return;
	if (typed.length) {
		text_truncate(&viewer->search, 0);
		text_append_printable(&viewer->search, text_string(&typed));
	}
	search(viewer, 1, !typed.length);
}
