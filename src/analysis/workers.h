/* Shares functions out among threads, unit by unit. */
#pragma once

#include "analysis/state.h"

/* Gives the worker a provider and a flow, unless it has them. */
void worker_open(struct worker *worker, struct analysis *analysis);
void worker_deinit(struct worker *worker);
void workers_await_retirement(struct analysis *analysis);
/* Gives functions their facts or lines. False if it was stopped, or met a fault. */
bool workers_fill(struct analysis *analysis, enum cache_part part, const item_vector *items);
