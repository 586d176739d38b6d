/* Reads jump tables, until the CFG holds all the code that can be reached. */
#pragma once

#include "flow/ssa/ssa.h"

/* Builds the CFG and the SSA form. Each needs the other, so it may take several rounds. */
void jump_tables_complete(const struct code *code, struct cfg *cfg, struct ssa *ssa);
