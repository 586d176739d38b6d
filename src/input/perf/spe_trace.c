#include "input/perf/spe_trace.h"

#include "base/memory.h"

enum { TRACE_KIND_SPE = 4, FIRST_METADATA_SIZE = 2 * sizeof(uint64_t) };

void spe_trace_deinit(struct spe_trace *trace)
{
	vector_deinit(&trace->cores);
	map_deinit(&trace->core_numbers);
	vector_deinit(&trace->buffers);
	map_deinit(&trace->buffer_numbers);
}

/*
 * The first version of the metadata lists no processors. Since then it is, in 64-bit words:
 *
 *	metadata  = version header-words pmu processor-count ... processor...
 *	processor = magic number parameter-count midr pmu least-interval [events] ...
 */
static bool take_cores(struct spe_trace *trace, struct cursor metadata)
{
	if (metadata.left == FIRST_METADATA_SIZE)
		return true;
	struct cursor head = metadata;
	cursor_u64(&head); /* version */
	cursor_take(&metadata, cursor_u64(&head), sizeof(uint64_t));
	cursor_u64(&head); /* pmu */
	bool are_alike = true;
	for (uint64_t count = cursor_u64(&head); count; count--) {
		cursor_u64(&metadata); /* magic */
		uint32_t cpu = (uint32_t)cursor_u64(&metadata);
		struct cursor parameters =
			cursor_part(&metadata, cursor_u64(&metadata) * sizeof(uint64_t));
		if (metadata.has_overrun)
			return false;
		struct spe_core core = { .midr = cursor_u64(&parameters) };
		cursor_take(&parameters, 2, sizeof(uint64_t));
		core.events = cursor_u64(&parameters);
		vector_push(&trace->cores, core);
		map_put(&trace->core_numbers, cpu, trace->cores.count);
		are_alike &= core.midr == trace->cores.items[0].midr;
	}
	/* A thread's buffer does not say on which processor a record was made. */
	if (are_alike && trace->cores.count)
		map_put(&trace->core_numbers, CPU_UNKNOWN, 1);
	return !head.has_overrun;
}

static bool take_metadata(struct spe_trace *trace, struct cursor body)
{
	struct perf_header *header = trace->header;
	if (cursor_u32(&body) != TRACE_KIND_SPE || header->has_spe_trace)
		return !body.has_overrun;
	cursor_u32(&body); /* reserved */
	header->has_spe_trace = true;
	/* `perf inject` has this name too, so that its files compare with a trace. */
	trace->memory_event = perf_events_add_decoded(header->events, "memory",
						      PERF_SAMPLE_ADDR | PERF_SAMPLE_WEIGHT |
							      PERF_SAMPLE_DATA_SRC);
	trace->other_event =
		perf_events_add_decoded(header->events, "non-memory", PERF_SAMPLE_WEIGHT);
	return take_cores(trace, body);
}

static bool take_clock(struct spe_trace *trace, struct cursor body)
{
	struct counter_clock clock = { .mask = UINT64_MAX };
	clock.shift = cursor_u64(&body);
	clock.multiplier = cursor_u64(&body);
	clock.zero = cursor_u64(&body);
	if (body.has_overrun || clock.shift >= 64)
		return false;
	/* Before perf 5.10, the record ends here. */
	uint64_t base = cursor_u64(&body), mask = cursor_u64(&body);
	cursor_take(&body, 1, 1); /* whether `zero` is valid, without which there is no record */
	const uint8_t *is_short = cursor_take(&body, 1, 1);
	if (is_short && *is_short) {
		clock.base = base;
		clock.mask = mask;
	}
	trace->clock = clock;
	return true;
}

static bool take_losses(struct spe_trace *trace, struct cursor body)
{
	cursor_take(&body, 2, sizeof(uint64_t)); /* offset and size */
	uint64_t flags = trace->header->has_spe_trace ? cursor_u64(&body) : 0;
	trace->truncations += (flags & PERF_AUX_FLAG_TRUNCATED) != 0;
	trace->partial_records += (flags & PERF_AUX_FLAG_PARTIAL) != 0;
	trace->collisions += (flags & PERF_AUX_FLAG_COLLISION) != 0;
	return !body.has_overrun;
}

bool spe_trace_take_record(struct spe_trace *trace, struct record record)
{
	if (record.type == RECORD_AUXTRACE_INFO)
		return take_metadata(trace, record.body);
	return record.type == RECORD_TIME_CONV ? take_clock(trace, record.body)
					       : take_losses(trace, record.body);
}

static struct spe_core core_of(const struct spe_trace *trace, uint32_t cpu)
{
	uint64_t number = map_get(&trace->core_numbers, cpu);
	if (number)
		return trace->cores.items[number - 1];
	return (struct spe_core){ .midr = trace->cores.count ? 0 : trace->header->midr };
}

struct spe_buffer *spe_trace_start_piece(struct spe_trace *trace, struct cursor body)
{
	uint64_t size = cursor_u64(&body), offset = cursor_u64(&body);
	cursor_u64(&body); /* reference */
	uint32_t index = cursor_u32(&body);
	if (!map_get(&trace->buffer_numbers, index)) {
		vector_push(&trace->buffers, (struct spe_buffer){ 0 });
		map_put(&trace->buffer_numbers, index, trace->buffers.count);
	}
	struct spe_buffer *buffer =
		&trace->buffers.items[map_get(&trace->buffer_numbers, index) - 1];
	buffer->tid = cursor_u32(&body);
	buffer->cpu = cursor_u32(&body);
	buffer->core = core_of(trace, buffer->cpu);
	if (offset != buffer->end)
		buffer->decoder = (struct spe_decoder){ 0 };
	buffer->repeats_up_to = offset < buffer->end ? buffer->last_timestamp : 0;
	buffer->end = offset + size;
	return buffer;
}

/* 0 if the record has no time, or the file does not say how to convert it. */
static uint64_t time_of(const struct counter_clock *clock, const struct spe_record *record)
{
	if (!(record->fields & SPE_HAS_TIMESTAMP) || !clock->multiplier)
		return 0;
	unsigned __int128 ticks = clock->base + ((record->timestamp - clock->base) & clock->mask);
	return clock->zero + (uint64_t)(ticks * clock->multiplier >> clock->shift);
}

static struct timed_entry entry_of(const struct spe_trace *trace, const struct spe_buffer *buffer,
				   const struct spe_record *record)
{
	uint64_t time = time_of(&trace->clock, record);
	bool has_context = record->fields & SPE_HAS_CONTEXT;
	/* The switches can tell the thread only if both the processor and the time are known. */
	bool follows_switches = time && buffer->cpu != CPU_UNKNOWN;
	return (struct timed_entry){
		.time = time,
		.ip = record->ip,
		.period = 1,
		.weight = record->latency,
		.data_source = spe_data_source(record, buffer->core),
		.pid = UINT32_MAX,
		.tid = has_context ? record->context : buffer->tid,
		.cpu = buffer->cpu,
		.event = record->operation == SPE_NOT_MEMORY ? trace->other_event
							     : trace->memory_event,
		.misc = (record->ip >> 63 ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER) |
			PERF_RECORD_MISC_EXACT_IP,
		.thread_source = !follows_switches ? THREAD_BY_TID
				 : has_context	   ? THREAD_BY_TID_ELSE_SWITCHES
						   : THREAD_BY_SWITCHES_ELSE_TID,
	};
}

bool spe_trace_next(struct spe_trace *trace, struct spe_buffer *buffer, struct byte_window *bytes,
		    struct spe_sample *sample)
{
	struct spe_record record;
	for (enum spe_result result;
	     (result = spe_decode(&buffer->decoder, bytes, &record)) != SPE_NEEDS_BYTES;) {
		if (result == SPE_BROKEN_RECORD) {
			trace->broken_records++;
		} else if (!buffer->repeats_up_to || record.timestamp > buffer->repeats_up_to) {
			buffer->last_timestamp = record.timestamp;
			*sample = (struct spe_sample){ entry_of(trace, buffer, &record),
						       record.data_address };
			return true;
		}
	}
	return false;
}

uint64_t spe_trace_damage(const struct spe_trace *trace)
{
	return trace->broken_records - MIN(trace->broken_records, trace->partial_records);
}
