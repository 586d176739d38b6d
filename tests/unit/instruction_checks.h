/* What the tests of every decoder share. */
#pragma once

#include "arch/describe.h"

/* The rule of instruction.h that the instruction breaks, or null. It came from `size` bytes. */
const char *broken_rule(const struct instruction *instruction, size_t size);
