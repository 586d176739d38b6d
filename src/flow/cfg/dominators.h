/* From a graph's edges to its lists of neighbours, its order and its dominators. */
#pragma once

#include "flow/cfg/cfg.h"

void dominators_find(struct cfg *cfg);
