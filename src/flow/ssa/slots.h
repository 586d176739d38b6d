/* Chooses the stack slots to promote to SSA values, as a compiler's mem2reg does. */
#pragma once

#include "flow/ssa/reaching.h"

/* False if the stack pointer is used only to push and pop. */
bool slots_may_exist(const struct code *code);
/* After a pass over the registers, lists the slots that a whole word is loaded from. */
void slots_list_loaded(struct interpreter *interpreter);
/* Drops duplicates, and the slots that a callee or a store through a pointer could change. */
void slots_drop_escaped(struct interpreter *interpreter, const struct reaching *reaching);
