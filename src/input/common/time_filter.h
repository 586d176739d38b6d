/* The ranges of --time, in perf's syntax, and which samples lie in them. Times are nanoseconds. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"
#include "base/vector.h"

enum { NANOSECONDS_A_SECOND = 1000000000 };

/* Both ends belong to it. Zeroed, it holds no time: a sample's time is 0 only if it has none. */
struct time_span {
	uint64_t first, last;
};

static inline void time_span_add(struct time_span *span, uint64_t time)
{
	if (time && (!span->first || time < span->first))
		span->first = time;
	span->last = MAX(span->last, time);
}

/* Zeroed, it takes no sample. */
struct time_filter {
	VECTOR(struct time_span) ranges;
	struct time_span seen; /* of all samples that were asked about */
};

void time_filter_deinit(struct time_filter *filter);
/* Sets the ranges. Percentages are of `seen`, and take no sample while that is empty. */
MUST_USE struct error *time_filter_parse(struct time_filter *filter, const char *text);
bool time_filter_takes(struct time_filter *filter, uint64_t time);

MUST_USE struct error *time_ranges_check(const char *text);
bool time_ranges_are_percentages(const char *text);
