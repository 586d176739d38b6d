/* From a graph's edges to its lists of neighbours, its order and its dominators. */
#pragma once

#include "flow/graph.h"

void graph_order(struct graph *graph);
