/* Chooses the stack slots to follow as if they were registers. */
#pragma once

#include "flow/numbering.h"

/* After a pass over the registers: those that pointers are loaded from, and nothing else changes.
 */
void slots_choose(struct numbering *numbering);
