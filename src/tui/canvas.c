#include "tui/canvas.h"

#include <limits.h>
#include <string.h>

#include "base/macros.h"
#include "tui/terminal.h"

struct character {
	size_t length, width;
};

void canvas_init(struct canvas *canvas, bool wants_color)
{
	/* On the user's own background, only these three read well whether it is light or dark. */
	static const short colors[] = {
		[STYLE_WARM] = COLOR_GREEN, [STYLE_HOT] = COLOR_RED, [STYLE_NOTICE] = COLOR_MAGENTA
	};
	canvas->is_unicode = terminal_is_unicode();
	canvas->has_color =
		wants_color && has_colors() && start_color() == OK && use_default_colors() == OK;
	for (size_t style = 0; canvas->has_color && style < ARRAY_SIZE(colors); style++)
		if (colors[style])
			init_pair((short)style, colors[style], -1);
}

attr_t canvas_style(const struct canvas *canvas, enum style style)
{
	switch (style) {
	case STYLE_PLAIN:
		return A_NORMAL;
	case STYLE_TITLE:
		return A_BOLD;
	case STYLE_FAINT:
		return canvas->has_color ? A_DIM : A_NORMAL;
	default:
		return canvas->has_color    ? (attr_t)COLOR_PAIR(style)
		       : style == STYLE_HOT ? A_BOLD
					    : A_NORMAL;
	}
}

struct stroke canvas_line(const struct canvas *canvas, int y, attr_t attributes)
{
	return (struct stroke){ .canvas = canvas, .y = y, .end = COLS, .attributes = attributes };
}

static struct character character_at(const char *text)
{
	if ((unsigned char)*text <= '~')
		return (struct character){ 1, 1 };
	char bytes[MB_LEN_MAX + 1] = { *text };
	size_t length = 1;
	for (; length < MB_LEN_MAX && (text[length] & 0xc0) == 0x80; length++)
		bytes[length] = text[length];
	return (struct character){ length, format_width(bytes) };
}

static void put(struct stroke *stroke, const char *bytes, struct character character)
{
	if (move(stroke->y, stroke->x) == OK)
		addnstr(bytes, (int)character.length);
	stroke->x += (int)character.width;
}

static void put_repeated(struct stroke *stroke, const char *ascii, size_t count)
{
	for (; count && stroke->x < stroke->end; count--)
		put(stroke, ascii, (struct character){ 1, 1 });
}

void stroke_write_bytes(struct stroke *stroke, const char *text, size_t length)
{
	attrset((int)stroke->attributes);
	for (const char *end = text + length; text < end && stroke->x < stroke->end;) {
		struct character character = character_at(text);
		size_t dropped = MIN(stroke->skipped, character.width);
		if (stroke->skipped || stroke->x + (int)character.width > stroke->end)
			put_repeated(stroke, " ", character.width - dropped);
		else if (character.length > 1 && !stroke->canvas->is_unicode)
			put_repeated(stroke, "?", character.width);
		else
			put(stroke, text, character);
		stroke->skipped -= dropped;
		text += character.length;
	}
	attrset(A_NORMAL);
}

void stroke_write(struct stroke *stroke, const char *text)
{
	stroke_write_bytes(stroke, text, strlen(text));
}

void stroke_fill(struct stroke *stroke, int until)
{
	attrset((int)stroke->attributes);
	put_repeated(stroke, " ", (size_t)MAX(until - stroke->x, 0));
	attrset(A_NORMAL);
}

/* How much of the first line fits in `room` cells: in bytes, and in cells. */
static struct character measure_start(const char *text, size_t room)
{
	struct character start = { 0 };
	while (text[start.length] && text[start.length] != '\n') {
		struct character next = character_at(text + start.length);
		if (start.length && start.width + next.width > room)
			break;
		start.length += next.length;
		start.width += next.width;
	}
	return start;
}

size_t canvas_wrap_length(const char *text, size_t width)
{
	size_t length = measure_start(text, width).length;
	if (!text[length])
		return length;
	if (text[length] == '\n' || text[length] == ' ')
		return length + 1;
	const char *space = memrchr(text, ' ', length);
	return space && space >= text + length / 2 ? (size_t)(space - text) + 1 : length;
}

static void write_without_middle(struct stroke *stroke, const char *text)
{
	static const char gap[] = "...";
	struct character whole = measure_start(text, SIZE_MAX);
	if (whole.width > (size_t)stroke->end) {
		stroke_write_bytes(stroke, text,
				   measure_start(text, (size_t)stroke->end / 4).length);
		stroke_write(stroke, gap);
		stroke->skipped = whole.width - (size_t)(stroke->end - stroke->x);
	}
	stroke_write_bytes(stroke, text, whole.length);
}

int canvas_write_wrapped(const struct canvas *canvas, int y, int lines, attr_t attributes,
			 const char *text)
{
	int used = 0;
	for (; used < lines && *text; used++) {
		struct stroke stroke = canvas_line(canvas, y + used, attributes);
		size_t length = canvas_wrap_length(text, (size_t)COLS);
		if (used + 1 == lines)
			write_without_middle(&stroke, text);
		else
			stroke_write_bytes(&stroke, text, length - (text[length - 1] == '\n'));
		stroke_fill(&stroke, COLS);
		text += length + strspn(text + length, " ");
	}
	return used;
}
