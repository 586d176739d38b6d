/* What a report says about the recording as a whole. */
#pragma once

#include "render/view.h"

/* Appends a printable line such as "18,204 samples of cpu-clock, 71.3% with a type". */
void summary_describe_event(const struct profile *profile, size_t event, struct text *line);
/* Appends a printable phrase such as "41.2% of 18,204 samples of cpu-clock". */
void summary_describe_share(const struct profile *profile, const struct counts *counts,
			    size_t event, struct text *line);
/* Appends a printable line with a problem's share, reason, file and remedy. */
void summary_describe_problem(const struct profile *profile, const struct profile_problem *problem,
			      struct text *line);
/* Appends a line on the samples that the recorder lost; false if it lost none. */
bool summary_describe_loss(const struct profile *profile, struct text *line);
/* Appends a printable line on what a debug package would add to BTF; false if none is in use. */
bool summary_describe_btf(const struct profile *profile, struct text *line);
/* Appends a line on how to record callers, if there are none and they would name much. */
bool summary_describe_missing_callers(const struct profile *profile, struct text *line);
/* How many of the profile's problems are large enough to come before its results. */
size_t summary_count_leading_problems(const struct profile *profile);

/* The events, lost samples and the larger problems, and then an empty line. */
void summary_print_head(const struct profile *profile, FILE *stream, bool has_color);
/* The problems that the head left out. */
void summary_print_foot(const struct profile *profile, FILE *stream, bool has_color);
/* Lost samples and the larger problems on standard error, for output that has no place for them. */
void summary_warn(const struct profile *profile);
void summary_warn_with_prefix(const struct profile *profile, const char *prefix);

/* The reasons that have samples, largest first. Returns how many. */
size_t summary_list_reasons(const struct profile *profile, enum reason reasons[REASON_COUNT]);
/* Fills an empty sheet with the samples that have no type, by reason. */
void summary_build_reasons(struct sheet *sheet, const struct profile *profile,
			   const struct view_options *options);
