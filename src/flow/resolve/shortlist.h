/*
 * Picks a guess. A type needs a member of exactly the access's size, and is scored by how the
 * pointer's other accesses fit it. The best wins unless one with another member there ties.
 */
#pragma once

#include "flow/infer/weights.h"
#include "flow/resolve/locate.h"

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

/* Tries the access at `offset` in `type`, by way of the variable `name`, which may be null. */
void shortlist_consider(struct shortlist *list, struct source_type *type, int64_t offset,
			const char *name, enum merit merit);
/* For a pointer that is cast to several types, so that its other accesses say nothing. */
void shortlist_consider_alone(struct shortlist *list, struct source_type *type, int64_t offset);
