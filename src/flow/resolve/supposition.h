/* Works out values and conditions, supposing that one place in memory holds a given number. */
#pragma once

#include "flow/infer/inference.h"

struct supposition {
	const struct inference *inference;
	struct term address;
	uint64_t number;
	unsigned size; /* in bytes, from 1 to 8 */
};

/* False if the term depends on anything else. */
bool supposition_evaluate(const struct supposition *supposed, struct term term, uint64_t *result);
/* Whether the condition of a branch or a selection holds. False if that is not known. */
bool supposition_decide(const struct supposition *supposed, position at, bool *holds);
/*
 * The address on the way into a block from the instruction `from`. It is UNDEFINED if the block
 * itself makes it.
 */
struct term supposition_address_before(const struct supposition *supposed,
				       const struct block *block, position from);
