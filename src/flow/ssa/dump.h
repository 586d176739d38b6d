/* Prints the SSA values, for `resolve --dump`. */
#pragma once

#include "flow/ssa/ssa.h"

/* Each value's definition, and then the address of each access. */
void ssa_dump(const struct ssa *ssa, struct text *text);
