/* Prints the lowered instructions and the CFG, for `resolve --dump`. */
#pragma once

#include "flow/cfg/cfg.h"

void code_dump(const struct code *code, struct text *text);
void cfg_dump(const struct cfg *cfg, const struct code *code, struct text *text);
