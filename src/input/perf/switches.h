/* Which thread ran on each processor, for the samples of a trace, which name no process. */
#pragma once

#include "input/common/tasks.h"
#include "input/perf/events.h"
#include "input/perf/time_order.h"

/* Zeroed, it knows of no switch. */
struct switches {
	struct map by_cpu;
};

void switches_deinit(struct switches *switches);
bool switches_take_type(uint32_t type);
/* Takes the records of those types, in time order. */
void switches_apply(struct switches *switches, const struct perf_events *events,
		    struct record record);
/* Fills in the sample's process and thread, as its `thread_source` says. */
void switches_find_thread(const struct switches *switches, const struct tasks *tasks,
			  struct timed_entry *sample);
