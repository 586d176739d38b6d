/* Weighs all the claims about an address, and names the member that an access touches. */
#pragma once

#include "flow/resolve/resolution.h"

void resolve_memref(const struct inference *inference, const struct memref *memref,
		    struct resolution *resolution);
