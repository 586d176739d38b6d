#include "input/common/lines.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The longest real lines are C++ names of some hundred kilobytes. */
enum { MAX_LINE_LENGTH = 16 << 20, QUOTED_LENGTH = 60 };

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

void line_reader_deinit(struct line_reader *reader)
{
	text_deinit(&reader->line);
}

static bool collect_line(struct line_reader *reader)
{
	struct byte_window *window = &reader->source->window;
	while (source_fill(reader->source, 1)) {
		const uint8_t *end = window->at;
		while (end < window->end && *end && *end != '\n' && *end != '\r')
			end++;
		text_append_bytes(&reader->line, (const char *)window->at,
				  (size_t)(end - window->at));
		window->at = end;
		reader->is_not_text =
			reader->line.length > MAX_LINE_LENGTH || (end < window->end && !*end);
		if (reader->is_not_text)
			return false;
		if (end == window->end)
			continue;
		if (*window->at++ == '\r' && source_fill(reader->source, 1) && *window->at == '\n')
			window->at++;
		return true;
	}
	reader->is_unterminated = true;
	return reader->line.length;
}

char *line_reader_next(struct line_reader *reader)
{
	text_truncate(&reader->line, 0);
	reader->number++;
	if (!collect_line(reader))
		return NULL;
	char *line = reader->line.bytes;
	for (size_t length = reader->line.length; length && isspace((uint8_t)line[length - 1]);)
		line[--length] = '\0';
	if (text_starts_with(line, BYTE_ORDER_MARK))
		line += strlen(BYTE_ORDER_MARK);
	return line + strspn(line, " \t");
}

struct error *line_reader_failure(const struct line_reader *reader)
{
	if (!reader->is_not_text)
		return source_error(reader->source);
	return error_create("%s:%" PRIu64 ": this is not plain text: it has a NUL byte, as UTF-16 "
			    "has, or a line of over 16 MB. Save it as UTF-8 or ASCII",
			    reader->source->name, reader->number);
}

struct error *line_reader_error(const struct line_reader *reader, const char *problem)
{
	return error_create("%s:%" PRIu64 ": \"%.*s%s\": %s", reader->source->name, reader->number,
			    QUOTED_LENGTH, text_string(&reader->line),
			    reader->line.length > QUOTED_LENGTH ? "..." : "", problem);
}

/* Unlike strtoull(), it takes no sign, space or prefix. */
bool parse_number(const char **text, unsigned base, uint64_t *number)
{
	const char *at = *text;
	for (*number = 0; base == 16 ? isxdigit((uint8_t)*at) : isdigit((uint8_t)*at); at++) {
		unsigned digit = (unsigned)(*at <= '9' ? *at - '0' : (*at | 0x20) - 'a' + 10);
		if (__builtin_mul_overflow(*number, base, number) ||
		    __builtin_add_overflow(*number, digit, number))
			return false;
	}
	bool has_digits = at != *text;
	*text = at;
	return has_digits;
}

bool parse_hex_prefix(const char **text)
{
	if ((*text)[0] != '0' || ((*text)[1] | 0x20) != 'x')
		return false;
	*text += 2;
	return true;
}

struct build_id parse_build_id(const char **text)
{
	struct build_id id = { 0 };
	for (const char *at = *text; isxdigit((uint8_t)at[0]) && isxdigit((uint8_t)at[1]);
	     *text = at += 2)
		if (id.size < BUILD_ID_CAPACITY)
			id.bytes[id.size++] =
				(uint8_t)strtoul((char[]){ at[0], at[1], 0 }, NULL, 16);
	return id;
}

bool parse_address(const char *text, uint64_t *address)
{
	parse_hex_prefix(&text);
	return parse_number(&text, 16, address) && (!*text || strcmp(text, ":") == 0);
}
