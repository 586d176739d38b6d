/* Marks the values whose types can matter to an access. Most phis, and many loads, are dead. */
#pragma once

#include "flow/ssa/ssa.h"

/* Sets `is_live` in the values. */
void live_mark(struct ssa *ssa);
