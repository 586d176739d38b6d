/* Follows the recorded machine through time, and gives each sample its thread and its binary. */
#pragma once

#include "input/perf_header.h"
#include "input/reader.h"
#include "input/tasks.h"
#include "input/time_order.h"

struct perf_timeline {
	const struct perf_header *header;
	const struct sample_visitor *visitor; /* or null */
	struct tasks tasks;
	bool has_unplaced_kernel_samples;
	/* Where the last sample fell; the next one mostly falls there too. */
	struct thread *thread;
	struct mapping mapping;
	unsigned mode;
};

void perf_timeline_init(struct perf_timeline *timeline, const struct perf_header *header,
			const struct sample_visitor *visitor);
void perf_timeline_deinit(struct perf_timeline *timeline);
/* The `deliver` of a time order. */
void perf_timeline_advance(void *timeline, const struct timed_entry *entries, size_t count);

/* Whether a record of this type changes the tasks or their address spaces. */
bool perf_change_is_type(uint32_t type);
void perf_change_apply(struct tasks *tasks, struct mapped_files *files, struct record record);
