/* The fixed point: types flow forward from definitions, and backward from uses. */
#pragma once

#include "flow/infer/inference.h"

void propagate(struct inference *inference);
/* The function that a call goes to, as a type of kind SOURCE_FUNCTION; or null. */
struct source_type *propagate_callee(const struct inference *inference, position at);
