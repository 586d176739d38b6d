/* Weighs all the claims about an address, and names the member that an access touches. */
#pragma once

#include "flow/resolve/probe.h"

struct resolution {
	enum reason reason;
	enum unknown_cause cause;
	bool is_doubtful; /* a guess, or news of an array, could change it */
	bool is_guessed;  /* only guesses lead to its place */

	struct claim claim; /* the one that won; without a type, the one that gave the reason */
	struct provenance provenance; /* the most telling, of the claims that agree with it */
	struct member_path path;
};

void resolve_memref(const struct inference *inference, const struct memref *memref,
		    struct resolution *resolution);
