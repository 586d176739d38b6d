/* What `dtprof annotate` prints. A failed write shows in the stream's error flag. */
#pragma once

#include "profile/functions.h"
#include "render/code/view.h"

struct code_report {
	struct annotator *annotator;
	const function_list *functions;
	size_t left_out; /* functions under the view's percent limit */
	struct view_options view;
	struct code_options code;
};

MUST_USE struct error *code_report_print_text(const struct code_report *report, FILE *stream,
					      bool has_color);
MUST_USE struct error *code_report_print_json(const struct code_report *report, FILE *stream);
MUST_USE struct error *code_report_print_csv(const struct code_report *report, FILE *stream);
