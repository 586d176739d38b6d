/*
 * Guesses the type of a cast that left no variable behind. It tries the types that the function
 * or its unit has in use. Each needs a member of exactly the access's size, and is scored by how
 * the pointer's other accesses fit it. The best wins unless one with another member there ties.
 */
#pragma once

#include "flow/infer/candidates.h"

/*
 * `known` are the claims about the access's address. With `needs_name`, only an extension that is
 * named for the pointer will do; see namesakes.h.
 */
bool guess_claim(const struct inference *inference, const struct memref *memref,
		 const struct candidates *known, bool needs_name, struct claim *claim);
