/* Finds the phis that only ever hold one term, by optimistic iteration. */
#pragma once

#include "flow/ssa/values.h"

/* For each value, the term that it equals: itself, unless it is a trivial phi. Null if the
 * iteration does not converge. The caller frees them. */
struct term *trivial_phis_find(const struct values *values);
