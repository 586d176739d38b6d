/* Finds the merges at loops' heads that only ever hold what entered the loop. */
#pragma once

#include "flow/ssa/ssa.h"

/* Fills in `is_loop_invariant` after a pass. False if no merge is needless. */
bool trivial_phis_find(struct ssa *ssa);
