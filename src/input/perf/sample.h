/* The fields of a sample record. */
#pragma once

#include "input/perf/events.h"
#include "input/perf/time_order.h"

/* The fields that come after those of fixed size, and that dtprof has a use for. */
struct sample_tail {
	struct sample_parts parts;
	struct body_part counters; /* for perf_sample_next_counter() */
	uint64_t weight, data_source, cgroup;
};

struct branch {
	uint64_t from, to;
	uint32_t cycles; /* since the branch before; 0 if unknown */
};

/* Reads the leading fields, which the body must hold. */
static inline void perf_sample_read_head(const struct perf_event *event,
					 const struct record *record, struct timed_entry *entry)
{
	const uint8_t *body = record->body.at;
	bool is_swapped = record->body.is_swapped;
	const struct sample_layout at = event->layout;
	entry->time = at.time < 0 ? 0 : load_u64(body + at.time, is_swapped);
	entry->ip = at.ip < 0 ? 0 : load_u64(body + at.ip, is_swapped);
	entry->period = at.period < 0 ? event->period : load_u64(body + at.period, is_swapped);
	entry->data_source = entry->weight = 0;
	entry->cgroup = 0;
	entry->pid = at.tid < 0 ? UINT32_MAX : load_u32(body + at.tid, is_swapped);
	entry->tid = at.tid < 0 ? UINT32_MAX : load_u32(body + at.tid + 4, is_swapped);
	entry->cpu = at.cpu < 0 ? CPU_UNKNOWN : load_u32(body + at.cpu, is_swapped);
	entry->misc = record->misc | (event->is_fault ? PERF_RECORD_MISC_EXACT_IP : 0);
	entry->thread_source = THREAD_AS_GIVEN;
	entry->record = NULL;
}

/* False if the record is too short for its fields. */
bool perf_sample_read_tail(const struct perf_event *event, const struct record *record,
			   struct sample_tail *tail);
/* Each is false after the last. The id is 0 if the event does not record it. */
bool perf_sample_next_counter(const struct perf_event *event, struct cursor *counters, uint64_t *id,
			      uint64_t *value);
bool perf_sample_next_branch(struct cursor *branches, struct branch *branch);
