/*
 * Casts that leave no variable behind. When no claim fits an access, this looks among the types
 * that the function or its unit has in use for the only one that does.
 */
#pragma once

#include "flow/infer/candidates.h"
#include "flow/resolve/resolve.h"

/* `known` are the claims about the touch's address. */
bool guess_claim(const struct inference *inference, const struct memref *memref,
		 const struct candidates *known, struct claim *claim);
