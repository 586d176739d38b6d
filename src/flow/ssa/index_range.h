/* Congruence analysis: each value as a start plus a multiple of a stride. */
#pragma once

#include "flow/ssa/values.h"

/* A multiple of `stride`, of any sign. With a stride of 0 there is no index. */
struct indexing {
	uint64_t stride;
	/* Its first value is unknown, so the constant beside it can lie outside the array. */
	bool is_free;
};

/* `start` plus an index. */
struct index_range {
	int64_t start;
	struct indexing index;
	bool is_known;
};

struct indexing indexing_join(struct indexing left, struct indexing right);
/* Of an induction variable with this step. */
struct indexing indexing_of_step(int64_t step);

/* One for each value. The caller frees them. */
struct index_range *index_ranges_find(const struct values *values);
