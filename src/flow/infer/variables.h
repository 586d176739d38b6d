/* Turns the locations of variables into assertions about values. */
#pragma once

#include "flow/infer/inference.h"

void variables_assert(struct inference *inference);
