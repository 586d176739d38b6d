/* Finds where each instruction sends control, as far as the instruction itself shows. */
#pragma once

#include "flow/cfg/code.h"

/* Needs the code's `idioms`. */
void branches_find(struct code *code);
