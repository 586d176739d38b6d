/* Puts printable UTF-8 on the screen, cut to fit, in whatever the terminal's locale is. */
#pragma once

#include <curses.h>

#include "render/format.h"

struct canvas {
	bool is_unicode, has_color;
};

/* The part of a screen line from `x` to `end`. Writing moves `x`. */
struct stroke {
	const struct canvas *canvas;
	int y, x, end;
	size_t skipped; /* cells of text that are yet to be dropped, when scrolled sideways */
	attr_t attributes;
};

/* Call it once the terminal is open. */
void canvas_init(struct canvas *canvas, bool wants_color);
attr_t canvas_style(const struct canvas *canvas, enum style style);
/* The whole of a line. */
struct stroke canvas_line(const struct canvas *canvas, int y, attr_t attributes);

static inline const char *canvas_glyph(const struct canvas *canvas, const char *unicode,
				       const char *ascii)
{
	return canvas->is_unicode ? unicode : ascii;
}

void stroke_write(struct stroke *stroke, const char *text);
void stroke_write_bytes(struct stroke *stroke, const char *text, size_t length);
/* Writes spaces up to that column. */
void stroke_fill(struct stroke *stroke, int until);

/*
 * Writes text on up to `lines` lines from `y`, broken at spaces and newlines, and returns how many
 * it took. If the last line is too long, it loses its middle.
 */
int canvas_write_wrapped(const struct canvas *canvas, int y, int lines, attr_t attributes,
			 const char *text);
/*
 * The bytes that go on the first line when text is broken to `width` cells; not 0 unless at its
 * end.
 */
size_t canvas_wrap_length(const char *text, size_t width);
