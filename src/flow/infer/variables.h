/* Turns DWARF's locations of variables into assertions about values. */
#pragma once

#include "flow/infer/inference.h"

void variables_state(struct inference *inference);
