/* Reads jump tables, until the graph holds all the code that can be reached. */
#pragma once

#include "flow/ssa/ssa.h"

/* Builds the graph and numbers the values. Each needs the other, so it may take several turns. */
void jump_tables_complete(const struct code *code, struct cfg *cfg, struct ssa *ssa);
