/* Finds the merges at loops' heads that only ever hold what entered the loop. */
#pragma once

#include "flow/numbering.h"

/* Fills in `is_loop_invariant` after a pass. False if no merge is needless. */
bool invariants_find(struct numbering *numbering);
