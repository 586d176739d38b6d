/* Numbers, widths and colours as text shows them. None depends on the locale. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* Returned by value, so that it can be used as `format_number(n).text` within one expression. */
struct number_text {
	char text[32];
};

/* "18,204" */
struct number_text format_number(uint64_t number);
/* "62.10" */
struct number_text format_percent(double percent);
/* "s" unless the count is 1. */
const char *format_plural(uint64_t count);
/* The screen cells that printable UTF-8 takes. */
size_t format_width(const char *printable);

/* Follows an answer that rests on a guess. */
#define GUESS_MARK "[guessed]"

enum style { STYLE_PLAIN, STYLE_TITLE, STYLE_FAINT, STYLE_WARM, STYLE_HOT, STYLE_NOTICE };

/* Hot from 5% and warm from 0.5%, as in perf. */
enum style style_of_percent(double percent);
/* Prints printable text and a newline. */
void style_print_line(FILE *stream, bool has_color, enum style style, const char *printable);
