/*
 * The accesses that are made through each value. They tell apart the types that it might point to.
 */
#pragma once

#include "flow/infer/inference.h"

void footprints_find(struct footprints *footprints, const struct inference *inference);
void footprints_deinit(struct footprints *footprints);

/* How a value's accesses would fall if it pointed to `offset` in `type`. */
struct tally {
	uint8_t exact;	 /* on a member of their own size and kind */
	uint8_t outside; /* beyond the type */
	uint8_t amiss;
	uint8_t partial; /* on one byte of an integer, as a test of flags may be */
};

struct tally footprints_tally(const struct footprints *footprints, value_id id,
			      struct source_type *type, int64_t offset);
