#include "render/sheet.h"

#include <stdarg.h>

#include "base/memory.h"
#include "render/format.h"

enum { MARGIN = 1, COLUMN_GAP = 2, INDENT = 4 };
/* One long C++ name should not push every row's later columns off the screen. */
enum { MAX_TEXT_WIDTH = 56 };

/* A line that is being laid out. Spaces are written only when something follows them. */
struct pen {
	struct text *line;
	size_t written, position; /* in screen cells */
};

void sheet_deinit(struct sheet *sheet)
{
	vector_deinit(&sheet->notes);
	vector_deinit(&sheet->columns);
	vector_deinit(&sheet->rows);
	arena_deinit(&sheet->arena);
	*sheet = (struct sheet){ 0 };
}

const char *sheet_keep(struct sheet *sheet, const char *text)
{
	size_t length = 0;
	while (text[length] >= ' ' && text[length] <= '~')
		length++;
	if (!text[length])
		return arena_copy_text(&sheet->arena, text, length);
	AUTO_FREE char *printable = text_printable(text);
	return arena_copy_string(&sheet->arena, printable);
}

void sheet_add_note(struct sheet *sheet, const char *text)
{
	vector_push(&sheet->notes, sheet_keep(sheet, text));
}

size_t sheet_add_column(struct sheet *sheet, const char *title, bool is_text)
{
	title = sheet_keep(sheet, title);
	vector_push(&sheet->columns, (struct sheet_column){ .title = title,
							    .width = format_width(title),
							    .is_text = is_text });
	return sheet->columns.count - 1;
}

void sheet_set_heading(struct sheet *sheet, size_t first_column, const char *heading)
{
	struct sheet_column *first = &sheet->columns.items[first_column];
	first->heading = sheet_keep(sheet, heading);
	size_t room = first->width, width = format_width(first->heading);
	for (size_t i = first_column + 1; i < sheet->columns.count; i++)
		room += COLUMN_GAP + sheet->columns.items[i].width;
	if (width > room)
		first->width += width - room;
}

struct sheet_row *sheet_add_row(struct sheet *sheet, enum row_kind kind, unsigned depth)
{
	const char **cells = ARENA_NEW(&sheet->arena, const char *, sheet->columns.count);
	vector_push(&sheet->rows,
		    (struct sheet_row){ .kind = kind, .depth = depth, .cells = cells });
	return vector_last(&sheet->rows);
}

static size_t indent_of(const struct sheet *sheet, const struct sheet_row *row, size_t column)
{
	if (!row->depth || !sheet->columns.items[column].is_text)
		return 0;
	for (size_t i = 0; i < column; i++)
		if (sheet->columns.items[i].is_text)
			return 0;
	return (size_t)row->depth * INDENT;
}

void sheet_set(struct sheet *sheet, size_t column, const char *text)
{
	struct sheet_row *row = vector_last(&sheet->rows);
	row->cells[column] = sheet_keep(sheet, text);
	size_t width = indent_of(sheet, row, column) + format_width(row->cells[column]);
	struct sheet_column *widened = &sheet->columns.items[column];
	if (width > widened->width && width <= MAX_TEXT_WIDTH)
		widened->width = width;
}

void sheet_set_format(struct sheet *sheet, size_t column, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	AUTO_FREE char *text = memory_format_list(format, arguments);
	va_end(arguments);
	sheet_set(sheet, column, text);
}

void sheet_set_number(struct sheet *sheet, size_t column, uint64_t number)
{
	sheet_set(sheet, column, format_number(number).text);
}

static void write_at(struct pen *pen, size_t position, const char *text, size_t width)
{
	static const char spaces[] = "                                ";
	if (!*text)
		return;
	if (pen->written)
		position = MAX(position, pen->written + COLUMN_GAP);
	while (pen->written < position) {
		size_t count = MIN(position - pen->written, sizeof(spaces) - 1);
		text_append_bytes(pen->line, spaces, count);
		pen->written += count;
	}
	text_append(pen->line, text);
	pen->written += width;
}

static void write_cell(struct pen *pen, const struct sheet_column *column, const char *text,
		       size_t indent)
{
	size_t width = format_width(text);
	if (!column->is_text)
		indent = column->width - MIN(width, column->width);
	write_at(pen, pen->position + indent, text, width);
	pen->position += column->width + COLUMN_GAP;
}

void sheet_format_row(const struct sheet *sheet, const struct sheet_row *row, struct text *line)
{
	struct pen pen = { .line = line, .position = MARGIN };
	for (size_t i = 0; i < sheet->columns.count; i++)
		write_cell(&pen, &sheet->columns.items[i], row->cells[i] ?: "",
			   indent_of(sheet, row, i));
}

void sheet_format_titles(const struct sheet *sheet, struct text *line)
{
	struct pen pen = { .line = line, .position = MARGIN };
	vector_for_each(column, &sheet->columns)
		write_cell(&pen, column, column->title, 0);
}

bool sheet_format_headings(const struct sheet *sheet, struct text *line)
{
	struct pen pen = { .line = line, .position = MARGIN };
	vector_for_each(column, &sheet->columns) {
		const char *heading = column->heading ?: "";
		size_t width = format_width(heading);
		size_t span = MAX(width, format_width(column->title));
		size_t indent = column->is_text ? 0 : column->width - MIN(column->width, span);
		write_at(&pen, pen.position + indent, heading, width);
		pen.position += column->width + COLUMN_GAP;
	}
	return pen.written > 0;
}

enum style sheet_row_style(const struct sheet_row *row)
{
	if (row->style)
		return row->style;
	if (row->kind == ROW_HOLE)
		return STYLE_NOTICE;
	if (row->kind == ROW_CLOSE || row->kind == ROW_TEXT)
		return STYLE_PLAIN;
	return row->has_hits ? style_of_percent(row->percent) : STYLE_FAINT;
}

void sheet_print(const struct sheet *sheet, FILE *stream, bool has_color)
{
	if (sheet->title) {
		style_print_line(stream, has_color, STYLE_TITLE, sheet->title);
		vector_for_each(note, &sheet->notes)
			style_print_line(stream, has_color, STYLE_NOTICE, *note);
		fputc('\n', stream);
	}
	AUTO_TEXT line = { 0 };
	if (sheet_format_headings(sheet, &line))
		style_print_line(stream, has_color, STYLE_PLAIN, text_string(&line));
	text_truncate(&line, 0);
	sheet_format_titles(sheet, &line);
	style_print_line(stream, has_color, STYLE_PLAIN, text_string(&line));
	vector_for_each(row, &sheet->rows) {
		text_truncate(&line, 0);
		sheet_format_row(sheet, row, &line);
		style_print_line(stream, has_color, sheet_row_style(row), text_string(&line));
	}
}
