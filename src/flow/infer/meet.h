/* What is true of a value that comes by several paths. */
#pragma once

#include "flow/infer/inference.h"

struct claim meet_inputs(const struct inference *inference, value_id phi);
