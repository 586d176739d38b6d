/* Builds the dominator tree of a CFG whose blocks are ordered. */
#pragma once

#include "flow/cfg/cfg.h"

void dominators_find(struct cfg *cfg);
