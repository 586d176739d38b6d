/* The search for a good order: a few greedy ones, each improved a move at a time. */
#pragma once

#include "advice/layout/arrangement.h"

/* Leaves the best acceptable arrangement in `best`; false if the present one is as good. */
bool reorder(struct arranger *arranger, struct arrangement *best);
