/* Sorts out the records of a perf.data file as they arrive, and queues those that have a time. */
#pragma once

#include "input/perf/header.h"
#include "input/perf/spe_trace.h"
#include "input/perf/stream.h"
#include "input/perf/timeline.h"

/* Zeroed but for the first seven fields, it has seen nothing. */
struct perf_intake {
	struct perf_header *header;
	struct time_order *order;
	struct perf_timeline *timeline; /* to which the order delivers */
	uint64_t kept_fields; /* samples with one of these PERF_SAMPLE_ fields are queued whole */
	bool trusts_rounds;
	bool is_live;
	struct spe_trace spe;

	struct map counters; /* the last value of each counter that samples read, plus one */
	uint64_t lost_in_buffers, lost_by_events, damaged_records;
	bool has_skipped_trace;
};

void perf_intake_deinit(struct perf_intake *intake);
/*
 * Takes up to `count` records, and raises `latest` to the time of the last one that has a time.
 * False at the end of the stream.
 */
bool perf_intake_take(struct perf_intake *intake, struct perf_stream *stream, size_t count,
		      uint64_t *latest);
/* Likewise for whole records that are unpacked. */
void perf_intake_take_all(struct perf_intake *intake, struct byte_window records, uint64_t *latest);
