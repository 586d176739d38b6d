/* Prints the SSA values, for `resolve --dump`. */
#pragma once

#include "flow/ssa/ssa.h"

/* As in `v12+16` or `cfa-8`. */
void term_dump(struct term term, struct text *text);
/* Each value's definition, and then the address of each access. */
void ssa_dump(const struct ssa *ssa, struct text *text);
