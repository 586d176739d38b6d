#include "tui/screen.h"

#include <math.h>
#include <string.h>

enum { TITLE_LINES = 2, NOTE_LINES = 2, MIN_ROWS = 6, MIN_WIDTH_FOR_MARGIN = 60 };
enum { EIGHTHS = 8 };

static int margin_of(const struct page *page)
{
	return COLS >= MIN_WIDTH_FOR_MARGIN ? page->class->margin : 0;
}

static struct stroke sheet_line(const struct page *page, int y, attr_t attributes)
{
	struct stroke stroke = canvas_line(&page->viewer->canvas, y, attributes);
	stroke.x = margin_of(page);
	stroke.skipped = page->left;
	return stroke;
}

static int draw_column_titles(const struct page *page, int y)
{
	AUTO_TEXT line = { 0 };
	if (sheet_format_headings(&page->sheet, &line) && LINES - y > MIN_ROWS) {
		struct stroke stroke = sheet_line(page, y++, A_BOLD);
		stroke_write(&stroke, text_string(&line));
	}
	text_truncate(&line, 0);
	sheet_format_titles(&page->sheet, &line);
	if (line.length && LINES - y > 2) {
		struct stroke stroke = sheet_line(page, y++, A_BOLD);
		stroke_write(&stroke, text_string(&line));
	}
	return y;
}

/* Returns the first line that is left. */
static int draw_head(const struct page *page)
{
	const struct canvas *canvas = &page->viewer->canvas;
	int title_lines = LINES > 2 * MIN_ROWS ? TITLE_LINES : LINES > 2;
	int y = canvas_write_wrapped(canvas, 0, title_lines, A_REVERSE, page->sheet.title ?: "");
	int notes_end = y + MAX(LINES - MIN_ROWS, 0) / 4;
	vector_for_each(note, &page->sheet.notes)
		y += canvas_write_wrapped(canvas, y, MIN(notes_end - y, NOTE_LINES),
					  canvas_style(canvas, STYLE_NOTICE), *note);
	return draw_column_titles(page, y);
}

/* Draws above `end`, and returns the first line that it took. */
static int draw_panel(const struct page *page, int end)
{
	const struct canvas *canvas = &page->viewer->canvas;
	int room = MIN(end - page->first_line - MIN_ROWS - 1, LINES / 4), lines = 0;
	if (room <= 0 || !page_selected(page))
		return end;
	if (page->class->draw_panel) {
		lines = page->class->draw_panel(page, end, room);
	} else if (page->class->describe) {
		AUTO_TEXT text = { 0 };
		page->class->describe(page, page_selected(page), &text);
		lines = MIN(room, page->class->description_lines);
		canvas_write_wrapped(canvas, end - lines, lines, A_NORMAL, text_string(&text));
	}
	if (!lines)
		return end;
	struct stroke rule =
		canvas_line(canvas, end - lines - 1, canvas_style(canvas, STYLE_FAINT));
	while (rule.x < rule.end)
		stroke_write(&rule, canvas_glyph(canvas, "─", "-"));
	return rule.y;
}

static void draw_bar(struct stroke *stroke, double fraction)
{
	static const char *const parts[EIGHTHS + 1] = {
		"", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"
	};
	for (int left = (int)ceil(MIN(fraction, 1) * (stroke->end * EIGHTHS)); left > 0;
	     left -= EIGHTHS)
		stroke_write(stroke, canvas_glyph(stroke->canvas, parts[MIN(left, EIGHTHS)],
						  left >= EIGHTHS / 2 ? "#" : "|"));
}

static void draw_margin(const struct page *page, size_t number, int y)
{
	const struct canvas *canvas = &page->viewer->canvas;
	const struct sheet_row *row = &page->sheet.rows.items[number];
	struct stroke stroke = canvas_line(canvas, y, A_NORMAL);
	stroke.end = margin_of(page);
	if (page->class->draw_margin) {
		page->class->draw_margin(page, number, &stroke);
	} else {
		stroke.attributes = canvas_style(canvas, style_of_percent(row->percent));
		draw_bar(&stroke, page->hottest > 0 ? row->percent / page->hottest : 0);
	}
}

static void write_with_matches(struct stroke *stroke, const char *text, const struct text *search)
{
	for (const char *match; (match = text_find_smart_case(text, search));
	     text = match + search->length) {
		stroke_write_bytes(stroke, text, (size_t)(match - text));
		stroke->attributes ^= A_UNDERLINE;
		stroke_write_bytes(stroke, match, search->length);
		stroke->attributes ^= A_UNDERLINE;
	}
	stroke_write(stroke, text);
}

static void draw_row(struct page *page, size_t number, int y)
{
	const struct viewer *viewer = page->viewer;
	const struct sheet_row *row = &page->sheet.rows.items[number];
	AUTO_TEXT line = { 0 };
	sheet_format_row(&page->sheet, row, &line);
	/* Every row starts with a space, which can show the cursor where attributes cannot. */
	if (line.length && number == page->cursor)
		line.bytes[0] = '>';
	else if (line.length && row->fold == FOLD_CLOSED)
		line.bytes[0] = '+';

	attr_t attributes = number == page->cursor
				    ? A_REVERSE
				    : canvas_style(&viewer->canvas, sheet_row_style(row));
	struct stroke stroke = sheet_line(page, y, attributes);
	size_t width = format_width(text_string(&line));
	size_t hidden = width - MIN(width, page->left + (size_t)(stroke.end - stroke.x));
	page->hidden_right = MAX(page->hidden_right, hidden);
	stroke.end -= hidden > 0;
	write_with_matches(&stroke, text_string(&line), &viewer->search);
	stroke_fill(&stroke, stroke.end);
	stroke.end = COLS;
	stroke.skipped = 0;
	if (hidden)
		stroke_write(&stroke, canvas_glyph(&viewer->canvas, "…", ">"));
	draw_margin(page, number, y);
}

static const char *const PACE_WORDS[] = {
	[PACE_RECORDED] = "",	      [PACE_LIVE] = " live ",	  [PACE_UPDATING] = " updating ",
	[PACE_IDLE] = " no samples ", [PACE_FROZEN] = " frozen ", [PACE_ENDED] = " ended ",
};

static void describe_position(const struct page *page, struct text *text)
{
	const struct viewer *viewer = page->viewer;
	bool has_figures = page->class->scope & (SCOPE_FIGURES | SCOPE_HISTORY);
	if (has_figures && viewer->profile->events.count > 1) {
		text_append(text, " ");
		text_append_printable(text, viewer->profile->events.items[viewer->view.event].name);
		text_append(text, " ");
	}
	if (has_figures && viewer->view.percent_is_global && !viewer->view.hides_percent)
		text_append(text, " global ");
	text_append(text, PACE_WORDS[viewer->pace]);
	text_append_format(text, " %zu/%zu", page->cursor + (page->sheet.rows.count > 0),
			   page->sheet.rows.count);
}

static void append_hints(const struct page *page, size_t room, struct text *text)
{
	text_append(text, "h help");
	for (const struct binding *binding = bindings; binding->request; binding++) {
		if (!binding->hint ||
		    !(binding->scope & viewer_scope(page->viewer, page->class->scope)) ||
		    (binding->request == REQUEST_BACK && page->viewer->pages.count == 1))
			continue;
		size_t before = text->length;
		text_append(text, "  ");
		binding_append_key(text, binding->keys[0]);
		text_append_format(text, " %s", binding->hint);
		if (text->length > room)
			text_truncate(text, before);
	}
}

static void draw_status(const struct page *page)
{
	const struct viewer *viewer = page->viewer;
	if (viewer->message.length) {
		canvas_write_wrapped(&viewer->canvas, LINES - 1, 1, A_REVERSE | A_BOLD,
				     text_string(&viewer->message));
		return;
	}
	AUTO_TEXT position = { 0 };
	describe_position(page, &position);
	int room = MAX(COLS - (int)format_width(text_string(&position)), 0);
	AUTO_TEXT hints = { 0 };
	append_hints(page, (size_t)room, &hints);
	struct stroke stroke = canvas_line(&viewer->canvas, LINES - 1, A_REVERSE);
	stroke_write(&stroke, text_string(&hints));
	stroke_fill(&stroke, room);
	stroke_write(&stroke, text_string(&position));
}

static void draw_wait(const struct viewer *viewer)
{
	const char *state = viewer->pace == PACE_UPDATING ? "Reading the binaries that were sampled"
			    : viewer->pace == PACE_FROZEN ? "Frozen until f"
							  : "Waiting for samples; q quits";
	erase();
	canvas_write_wrapped(&viewer->canvas, 0, LINES, A_NORMAL,
			     viewer->message.length ? text_string(&viewer->message) : state);
	refresh();
}

void screen_draw(struct viewer *viewer)
{
	if (!viewer->pages.count) {
		draw_wait(viewer);
		return;
	}
	struct page *page = viewer_page(viewer);
	page_refresh(page);
	erase();
	page->first_line = draw_head(page);
	page->height = MAX(draw_panel(page, LINES - 1) - page->first_line, 0);
	page_reveal_cursor(page);
	page->hidden_right = 0;
	for (int i = 0; i < page->height && page->top + (size_t)i < page->sheet.rows.count; i++)
		draw_row(page, page->top + (size_t)i, page->first_line + i);
	draw_status(page);
	refresh();
}

void screen_draw_status(const struct viewer *viewer, const char *printable, bool is_prompt)
{
	struct stroke stroke = canvas_line(&viewer->canvas, LINES - 1, A_NORMAL);
	size_t width = format_width(printable) + 1;
	if (is_prompt)
		stroke.skipped = width - MIN(width, (size_t)COLS);
	stroke_write(&stroke, printable);
	int end = stroke.x;
	stroke_fill(&stroke, COLS);
	move(LINES - 1, MIN(end, COLS - 1));
	refresh();
}
