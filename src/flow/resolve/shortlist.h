/* Keeps the best of the types that a guess tries, by how the pointer's accesses fit them. */
#pragma once

#include "flow/resolve/locate.h"

/* A type must score above 0, so one that is not related to a known one needs two accesses. */
enum merit { LONE_TYPE = -1, RELATED_TYPE = 1, MENTIONED_TYPE };

struct shortlist {
	const struct inference *inference;
	const struct memref *memref;
	struct probe probe;
	struct claim best;
	struct member_path path;
	int best_score;
	bool is_tied, counts_only_misfits;
	unsigned budget;
};

/* That the access is at `offset` in `type`, by way of the variable `name`, which may be null. */
void shortlist_consider(struct shortlist *list, struct source_type *type, int64_t offset,
			const char *name, enum merit merit);
/* For a pointer that is cast to several types, so that its other accesses say nothing. */
void shortlist_consider_alone(struct shortlist *list, struct source_type *type, int64_t offset);
