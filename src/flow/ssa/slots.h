/* Chooses the stack slots to follow as if they were registers. */
#pragma once

#include "flow/ssa/ssa.h"

/* False if the stack pointer is plainly used only to push and pop. */
bool slots_may_exist(const struct code *code);
/*
 * After a pass over the registers: those that pointers are loaded from, and nothing else changes.
 */
void slots_choose(struct ssa *ssa);
