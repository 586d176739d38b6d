#include "tui/search.h"

#include <limits.h>
#include <string.h>

#include "tui/folds.h"
#include "tui/screen.h"

/* A walk over every row of a sheet, once and around the ends. */
struct walk {
	size_t row;
	int direction;
	bool skips_first;
	bool wants_content; /* and not holes or cache lines, which come and go with folds */
};

/* An open member's name is on its closing row. */
static bool matches(const struct sheet *sheet, size_t number, const struct text *search)
{
	const struct sheet_row *row = &sheet->rows.items[number];
	AUTO_TEXT line = { 0 };
	sheet_format_row(sheet, row, &line);
	while (row->fold == FOLD_OPEN && !row->group && ++number < sheet->rows.count) {
		const struct sheet_row *next = &sheet->rows.items[number];
		if (next->kind == ROW_CLOSE && next->depth == row->depth) {
			sheet_format_row(sheet, next, &line);
			break;
		}
	}
	return row->kind != ROW_CLOSE && text_find_smart_case(text_string(&line), search);
}

/* Leaves the walk at the match. */
static bool find_match(const struct sheet *sheet, struct walk *walk, const struct text *search)
{
	size_t count = sheet->rows.count;
	for (size_t step = walk->skips_first; step < count + walk->skips_first; step++) {
		size_t number = (walk->row + (walk->direction > 0 ? step : count - step)) % count;
		enum row_kind kind = sheet->rows.items[number].kind;
		if ((!walk->wants_content || kind == ROW_ENTRY || kind == ROW_TEXT) &&
		    matches(sheet, number, search)) {
			walk->row = number;
			return true;
		}
	}
	return false;
}

static bool go_to_unfolded_match(struct page *page, struct walk walk)
{
	AUTO_SHEET unfolded = page_build_unfolded(page);
	walk.row = page_find(&unfolded, page_selected(page));
	walk.skips_first &= page_selected(page)->kind != ROW_COLD;
	walk.wants_content = true;
	if (!find_match(&unfolded, &walk, &page->viewer->search))
		return false;
	folds_reveal(page, &unfolded, walk.row);
	return true;
}

static void search(struct viewer *viewer, int direction, bool skips_selected)
{
	struct page *page = viewer_page(viewer);
	struct walk walk = { page->cursor, direction, skips_selected, false };
	if (!viewer->search.length) {
		viewer_say(viewer, "Press / to say what to search for");
		return;
	}
	if (folds_hide_rows(page) && go_to_unfolded_match(page, walk))
		return;
	if (find_match(&page->sheet, &walk, &viewer->search))
		page_jump(page, walk.row);
	else
		viewer_say(viewer, "Not found: %s", text_string(&viewer->search));
}

void search_again(struct viewer *viewer, int direction)
{
	search(viewer, direction, true);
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
