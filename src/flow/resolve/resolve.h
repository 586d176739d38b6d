/* Weighs all the claims about an address, and names the member that an access touches. */
#pragma once

#include "flow/resolve/resolution.h"

void resolve_memref(const struct inference *inference, const struct memref *memref,
		    struct resolution *resolution);
/*
 * The outermost object that a call's argument points into; false if there is none. No access checks
 * the claims here, so it takes less on trust, and makes no guess of its own.
 */
bool resolve_pointer(const struct inference *inference, struct term pointer, position at,
		     struct resolution *resolution);
