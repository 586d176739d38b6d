/* What `dtprof diff` prints. Entries under `percent_limit` on both sides are left out. */
#pragma once

#include <stdio.h>

#include "advice/diff/comparison.h"

/* One table an event. It sorts the diff for each. */
void diff_print_text(struct diff *diff, double percent_limit, FILE *stream, bool has_color);
void diff_print_json(const struct diff *diff, double percent_limit, FILE *stream);
void diff_print_csv(const struct diff *diff, double percent_limit, FILE *stream);

static inline bool change_reaches(const struct change *change, double percent_limit)
{
	return (change->amounts[SIDE_OLD] > 0 || change->amounts[SIDE_NEW] > 0) &&
	       MAX(change->shares[SIDE_OLD], change->shares[SIDE_NEW]) >= percent_limit;
}
