#pragma once

#include <stddef.h>

/* The processors that this process may run on. */
unsigned parallel_processors(void);

/*
 * Calls `run` once for each item below `count`, on up to `workers` threads, and waits for them.
 * Items start in order. `worker` is below `workers`, and worker 0 is the calling thread.
 */
void parallel_for(size_t count, unsigned workers,
		  void (*run)(void *context, size_t item, unsigned worker), void *context);
