/* Splits the code into basic blocks, and links them into a CFG. */
#pragma once

#include "flow/cfg/cfg.h"

/* Builds the CFG anew from the code and the CFG's dispatches. */
void blocks_build(struct cfg *cfg, const struct code *code);
/*
 * Gives each unreached block a predecessor: a trap that may resume there, else the jumps of
 * `unresolved`, else ROOT_BLOCK. The CFG takes over `unresolved`. False if all were reached.
 */
bool blocks_link_unreached(struct cfg *cfg, const struct code *code, struct dispatch *unresolved);
