/* One value that an instruction loads or stores. */
#pragma once

#include "flow/infer/inference.h"
#include "flow/resolve/member_path.h"

struct memref {
	struct term address, data;
	position at;
	uint32_t size;
};

/* The first, or with 1 the second, of an instruction's values. False if it has none. */
bool memref_find(const struct inference *inference, position at, unsigned half,
		 struct memref *memref);
struct probe memref_probe(const struct inference *inference, const struct memref *memref);
/* Whether the address has an index with only two values. */
bool memref_has_two_way_index(const struct inference *inference, const struct memref *memref);
