/* Makes samples of the Arm SPE trace that follows the AUXTRACE records of a perf.data file. */
#pragma once

#include "input/perf/header.h"
#include "input/perf/spe_sources.h"
#include "input/perf/time_order.h"

/* From the system counter to perf's clock. */
struct counter_clock {
	uint64_t shift, multiplier, zero;
	uint64_t base, mask; /* for a counter of under 64 bits, which wraps */
};

/* One of the kernel's buffers, which serves a processor or a thread. */
struct spe_buffer {
	struct spe_decoder decoder;
	struct spe_core core;
	uint32_t cpu, tid;
	uint64_t end; /* the offset after its last piece */
	uint64_t last_timestamp;
	uint64_t repeats_up_to; /* a timestamp; a snapshot can hold records of the one before */
};

/* Zeroed but for `header`, it has seen no trace. */
struct spe_trace {
	struct perf_header *header;
	struct counter_clock clock;
	uint16_t memory_event, other_event;
	VECTOR(struct spe_core) cores;
	struct map core_numbers; /* by processor, to an index plus one */
	VECTOR(struct spe_buffer) buffers;
	struct map buffer_numbers; /* likewise, by perf's index */
	uint64_t broken_records;
	uint64_t truncations, partial_records, collisions; /* as the kernel reports them */
};

struct spe_sample {
	struct timed_entry entry; /* with no process yet, and maybe no thread; see switches.h */
	uint64_t data_address;
};

void spe_trace_deinit(struct spe_trace *trace);
/* Takes an AUXTRACE_INFO, TIME_CONV or AUX record. False if it is damaged. */
bool spe_trace_take_record(struct spe_trace *trace, struct record record);
/* Takes an AUXTRACE record. The buffer of its piece of trace lasts until the next call. */
struct spe_buffer *spe_trace_start_piece(struct spe_trace *trace, struct cursor body);
/* Consumes bytes of that piece. False once they are used up. */
bool spe_trace_next(struct spe_trace *trace, struct spe_buffer *buffer, struct byte_window *bytes,
		    struct spe_sample *sample);
/* The broken records that the kernel does not account for. */
uint64_t spe_trace_damage(const struct spe_trace *trace);
