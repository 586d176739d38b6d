/* Finds which bits of its memory operand an access is for, which tells bit-fields apart. */
#pragma once

#include "flow/infer/inference.h"

/* The bits that the code reads, or changes and stores back. 0 if it does not pick any out. */
uint64_t bits_chosen(const struct inference *inference, position at);
