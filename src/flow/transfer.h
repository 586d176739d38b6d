/* Finds where each instruction sends control, as far as the instruction itself shows. */
#pragma once

#include "flow/code.h"

void transfers_find(struct code *code);
