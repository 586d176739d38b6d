/* Threads: a parallel for, and one task in the background. */
#pragma once

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stddef.h>

/* The processors that this process may run on. */
unsigned parallel_processors(void);

/*
 * Calls `run` once for each item below `count`, on up to `workers` threads, and waits for them.
 * Items start in order. `worker` is below `workers`, and worker 0 is the calling thread.
 */
void parallel_for(size_t count, unsigned workers,
		  void (*run)(void *context, size_t item, unsigned worker), void *context);

/* One more thread. It must stay in place until it is joined. */
struct background {
	pthread_t thread;
	cpu_set_t allowed;
	void (*run)(void *context);
	void *context;
};

/* False if no thread can be had. */
bool background_start(struct background *background, void (*run)(void *context), void *context);
void background_join(struct background *background);
/* Waits for up to `milliseconds`, which must be under 1000. False if the thread still runs. */
bool background_join_within(struct background *background, unsigned milliseconds);
