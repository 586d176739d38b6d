/* The fixed point: types flow forward from definitions, and backward from uses. */
#pragma once

#include "flow/infer/inference.h"

void propagate(struct inference *inference);
