/* What `dtprof report` prints, in each format. A failed write shows in the stream's error flag. */
#pragma once

#include "render/view.h"

struct report {
	const struct profile *profile;
	const type_list *types;	   /* the layouts to show, or null */
	const struct table *table; /* or null */
	bool is_of_named_type;	   /* so text leaves out the samples with no type */
	bool shows_type_stat;
	struct view_options view; /* its percent limit holds for types too */
};

static inline bool report_shows_type(const struct report *report, const struct profile_type *type)
{
	return counts_reach(type->counts, report->profile->total, report->profile->events.count,
			    report->view.percent_limit);
}

void report_print_text(const struct report *report, FILE *stream, bool has_color);
void report_print_json(const struct report *report, FILE *stream);
void report_print_csv(const struct report *report, FILE *stream);
