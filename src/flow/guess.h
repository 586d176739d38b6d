/*
 * Casts that leave no variable behind. When no claim fits an access, this looks among the types
 * that the function or its unit has in use for the only one that does.
 */
#pragma once

#include "flow/candidates.h"
#include "flow/resolve.h"

/* `known` are the claims about the touch's address. */
bool guess_claim(const struct procedure *procedure, const struct touch *touch,
		 const struct candidates *known, struct claim *claim);
