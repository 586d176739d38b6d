/*
 * Guesses the type of a cast that left no variable behind. This file lists the types to try, from
 * those that the function or its unit has in use, and shortlist.c picks among them.
 */
#pragma once

#include "flow/infer/candidates.h"

/* `known` are the claims about the access's address. */
bool guess_claim(const struct inference *inference, const struct memref *memref,
		 const struct candidates *known, struct claim *claim);
