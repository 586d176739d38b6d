/* Prints the lowered instructions, the CFG and the SSA values, for `resolve --dump`. */
#pragma once

#include "flow/ssa/ssa.h"

void code_dump(const struct code *code, struct text *text);
void cfg_dump(const struct cfg *cfg, const struct code *code, struct text *text);
/* Each value's definition, and then the address of each access. */
void ssa_dump(const struct ssa *ssa, struct text *text);
/* The argument that each access is relative to, as `arg1+8`, or `arg1+8...` for onward. */
void arguments_dump(const struct ssa *ssa, struct text *text);
