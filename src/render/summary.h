/* What a report says about the recording as a whole. */
#pragma once

#include "render/view.h"

/* Appends a printable line such as "18,204 samples of cpu-clock, 71.3% with a type". */
void summary_describe_event(const struct profile *profile, size_t event, struct text *line);
/* Appends a printable line with a problem's share, reason, file and remedy. */
void summary_describe_problem(const struct profile *profile, const struct profile_problem *problem,
			      struct text *line);

/* The events, lost samples and the larger problems, and then an empty line. */
void summary_print_head(const struct profile *profile, FILE *stream, bool has_color);
/* The problems that the head left out. */
void summary_print_foot(const struct profile *profile, FILE *stream, bool has_color);
/* Lost samples and the larger problems on standard error, for output that has no place for them. */
void summary_warn(const struct profile *profile);

/* Fills an empty sheet with the samples that have no type, by reason. */
void summary_build_reasons(struct sheet *sheet, const struct profile *profile,
			   const struct view_options *options);
