/* The meet of a phi's inputs: the claim that holds on every path. */
#pragma once

#include "flow/infer/inference.h"

struct claim meet_inputs(const struct inference *inference, value_id phi);
