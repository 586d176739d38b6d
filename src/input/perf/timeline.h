/* Follows the recorded machine through time, and gives each sample its thread and its binary. */
#pragma once

#include "input/common/tasks.h"
#include "input/perf/frame_rules.h"
#include "input/perf/switches.h"
#include "input/perf/time_order.h"

/* Caches the last sample's mapping and context, which the next sample mostly shares. */
struct lane {
	struct timed_entry first;
	struct mapping mapping; /* empty if there is no such sample */
	struct hit_kind kind;
};

struct perf_timeline {
	const struct perf_header *header;
	const struct sample_visitor *visitor; /* or null */
	struct frame_rules *frames;	      /* null unless callers are wanted */
	bool counts_branches;
	struct tasks tasks;
	struct switches switches;
	bool has_unplaced_kernel_samples;
	struct thread *thread; /* of the last sample */
	struct lane lane, timeless_lane;
	struct mapping steady; /* see perf_timeline_is_timeless(); empty if there is none */
};

void perf_timeline_init(struct perf_timeline *timeline, const struct perf_header *header,
			const struct sample_visitor *visitor);
void perf_timeline_deinit(struct perf_timeline *timeline);
/* A time_order's `deliver` callback; `context` is the timeline. */
void perf_timeline_advance(void *context, const struct timed_entry *entries, size_t count);

/*
 * The kernel's own image never moves, so its samples need not wait for their turn, unless their
 * order or their command's name is wanted. They are most of a recording of a whole system.
 */
static inline bool perf_timeline_is_timeless(const struct perf_timeline *timeline,
					     const struct timed_entry *entry)
{
	return entry->ip < timeline->steady.end && entry->ip >= timeline->steady.start &&
	       record_mode(entry->misc) == PERF_RECORD_MISC_KERNEL;
}

/* Counts such a sample at once. It may change the entry. */
void perf_timeline_count_timeless(struct perf_timeline *timeline, struct timed_entry *entry);
