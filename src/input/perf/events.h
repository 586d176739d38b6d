/* The events of one perf.data file: their attributes and names, and which record is whose. */
#pragma once

#include "base/error.h"
#include "input/common/tally.h"
#include "input/perf/format.h"

/* Each event widens every row of a report; the largest real recordings have a few thousand. */
enum { MAX_PERF_EVENTS = 16384 };

/* Where the leading fields of a sample lie in its body; a field that is absent is negative. */
struct sample_layout {
	int8_t ip, tid, time, address, id, cpu, period;
	uint8_t size;
};

struct perf_event {
	struct sample_layout layout;
	uint32_t type;
	uint64_t config, period, flags;
	uint64_t sample_type, read_format, branch_type;
	uint64_t user_registers, interrupt_registers;
	bool is_fault; /* its samples name the instruction itself, though no flag says so */
	char *name;    /* null unless the file gives one */
	bool is_listed;
	event_index index; /* in the recording, once it is listed */
};

/* Zeroed, it has no events. */
struct perf_events {
	VECTOR(struct perf_event) all;
	struct map by_id;	/* to an index in `all`, plus one */
	struct map occurrences; /* how many listed events have a name */
	size_t listed_up_to;
	bool are_too_many;
};

void perf_events_deinit(struct perf_events *events);
/* False if the attributes are cut short, or there are too many events. */
bool perf_events_add(struct perf_events *events, struct cursor attributes, struct cursor ids);
/* Adds an event for the samples that are decoded from a trace, and returns its index. */
uint16_t perf_events_add_decoded(struct perf_events *events, const char *name, uint64_t fields);
/* The error for a file with too many events. */
MUST_USE struct error *perf_events_excess(const char *file_name);
void perf_event_set_name(struct perf_event *event, const char *name);

/* Whether neighbours in its branch stacks may have other taken branches between them. */
bool perf_event_filters_branches(const struct perf_event *event);

/* Whether its branch stacks hold the calls that have not returned. */
bool perf_event_has_call_stack(const struct perf_event *event);
bool perf_event_has_callers(const struct perf_event *event);

/* Each gives null if the id is not known. */
struct perf_event *perf_events_by_id(const struct perf_events *events, uint64_t id);
struct perf_event *perf_events_of_sample(const struct perf_events *events,
					 const struct cursor *body);

/* Whether the kernel's records say when they happened. */
bool perf_events_have_times(const struct perf_events *events);

/* What the end of a record that is not a sample says. What it leaves out is as in a sample. */
struct record_origin {
	uint64_t time;
	uint32_t pid, tid, cpu;
};

struct record_origin perf_events_origin_of(const struct perf_events *events,
					   const struct cursor *body);

/*
 * Enters the events in the recording, in their order. One that only carries mappings or trace data,
 * or leads a group, is left out, unless it is `sampled`.
 */
void perf_events_list(struct perf_events *events, struct tally *tally, struct perf_event *sampled);
