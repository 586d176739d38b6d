/* Sums of samples. A `struct counts *` is an array, with an entry for each event. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "profile/data_source.h"

struct counts {
	uint64_t samples, period;
	uint64_t weight; /* the sum of the latencies */
	uint64_t cost;	 /* what shares and order go by: latency if it was recorded, else period */
	uint64_t reads, writes; /* samples; one that reads and writes is a write */
	uint64_t guessed;	/* samples whose type rests on a guess */
	uint64_t levels[LEVEL_COUNT];
};

void counts_add(struct counts *sums, const struct counts *added, size_t event_count);
void counts_subtract(struct counts *sums, const struct counts *part, size_t event_count);
/* Null counts as empty. */
bool counts_are_empty(const struct counts *counts, size_t event_count);
/* Negative if `left` is hotter: by the `leading` event, then by the others. Null is empty. */
int counts_compare(const struct counts *left, const struct counts *right, size_t event_count,
		   size_t leading);
/* One event's share, from 0 to 100. */
double counts_percent(const struct counts *part, const struct counts *whole);
/* Whether any event's share is at least `percent`. */
bool counts_reach(const struct counts *part, const struct counts *whole, size_t event_count,
		  double percent);
/* Rounded; 0 with no samples. */
uint64_t counts_mean_latency(const struct counts *counts);
