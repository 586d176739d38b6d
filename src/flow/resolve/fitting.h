/* Checks how well an access fits one claim about its address. */
#pragma once

#include "flow/resolve/locate.h"

enum { DOES_NOT_FIT = -1 };

/*
 * Finds the member that the access touches if the claim is true, and gives the cost of believing
 * that: 0 for a member of the access's own size.
 */
int fitting_cost(const struct inference *inference, const struct claim *claim, struct probe probe,
		 struct member_path *path);
