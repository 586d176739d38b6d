/*
 * Finds the values whose types can matter to an access. Most merges, and many loads, have no use.
 */
#pragma once

#include "flow/ssa/ssa.h"

/* Sets `is_wanted` in the values. */
void live_mark(struct ssa *ssa);
