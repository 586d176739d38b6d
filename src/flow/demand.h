/*
 * Finds the values whose types can matter to an access. Most merges, and many loads, have no use.
 */
#pragma once

#include "flow/numbering.h"

/* Sets `is_wanted` in the values. */
void demand_mark(struct numbering *numbering);
