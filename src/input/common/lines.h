/* The lines of a text input, however they end. */
#pragma once

#include "base/text.h"
#include "input/common/source.h"
#include "model/identity.h"

/* Keeps the sum of the counts in a text input within the integers of JSON readers. */
#define MAX_TOTAL_COUNT (UINT64_C(1) << 53)

/* Zeroed but for the source, it is before the first line. */
struct line_reader {
	struct source *source;
	struct text line;
	uint64_t number;
	bool is_unterminated; /* the input ended within this line */
	bool is_not_text;     /* reading stopped at a NUL, or at a line without end */
};

void line_reader_deinit(struct line_reader *reader);
/* The next line with no space around it, which the caller may change; null at the end. */
char *line_reader_next(struct line_reader *reader);
/* Why reading stopped before the end, or null. */
MUST_USE struct error *line_reader_failure(const struct line_reader *reader);
/* An error that names the file and the current line, and quotes it. */
MUST_USE struct error *line_reader_error(const struct line_reader *reader, const char *problem);

/* Reads a number and steps over it; false if there is none, or it does not fit. */
bool parse_number(const char **text, unsigned base, uint64_t *number);
/* Steps over 0x, if it is there. */
bool parse_hex_prefix(const char **text);
/* Reads pairs of hexadecimal digits, and steps over them. A longer id is cut, as perf cuts it. */
struct build_id parse_build_id(const char **text);
/* A whole word in hex, with or without 0x, and perhaps with objdump's colon after it. */
bool parse_address(const char *text, uint64_t *address);
