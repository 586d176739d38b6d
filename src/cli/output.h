/* Standard output: its format, its colour and the pager. For files see base/output_file.h. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "base/error.h"

enum output_format { FORMAT_AUTO, FORMAT_TEXT, FORMAT_VIEWER, FORMAT_JSON, FORMAT_CSV };
enum color_mode { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER };

struct output_settings {
	enum output_format format;
	enum color_mode color;
};

struct output {
	FILE *stream;
	bool has_color;
	bool is_paged;
};

/* Whether a command that has a viewer should open it. */
bool output_wants_viewer(const struct output_settings *settings);
bool output_wants_color(const struct output_settings *settings);

/* Text for a terminal goes through the pager, so open this only when the result is ready. */
void output_open(struct output *output, const struct output_settings *settings);
MUST_USE struct error *output_close(struct output *output);

/* Reports a failed write to stdout, once. main() ends with it. */
MUST_USE struct error *output_flush_standard(void);
