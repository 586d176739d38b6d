/* Guesses the header that a pointer to bytes is cast to: at a buffer's start, or before a string.
 */
#pragma once

#include "flow/infer/candidates.h"

/* False if no header has a member for the access, or if several have. */
bool headers_guess(const struct inference *inference, const struct memref *memref,
		   const struct candidates *known, struct claim *claim);
