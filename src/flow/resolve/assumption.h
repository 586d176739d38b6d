/* Works out values and conditions, assuming that one place in memory holds a given number. */
#pragma once

#include "flow/infer/inference.h"

struct assumption {
	const struct inference *inference;
	struct term address;
	uint64_t number;
	unsigned size; /* in bytes, from 1 to 8 */
};

/* False if the term depends on anything else. */
bool assumption_evaluate(const struct assumption *assumed, struct term term, uint64_t *result);
/* Whether the condition of a branch or a selection holds. False if that is not known. */
bool assumption_decide(const struct assumption *assumed, position at, bool *holds);
/*
 * The address on the way into a block from the instruction `from`. It is UNDEFINED if the block
 * itself makes it.
 */
struct term assumption_address_before(const struct assumption *assumed, const struct block *block,
				      position from);
