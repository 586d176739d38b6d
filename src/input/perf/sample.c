#include "input/perf/sample.h"

enum { WORD = sizeof(uint64_t), BRANCH_SIZE = 3 * WORD };

/* A cursor that remembers where the body began. */
struct body_reader {
	struct cursor rest;
	const uint8_t *start;
};

static size_t time_words(uint64_t format)
{
	return count_bits(format &
			  (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING));
}

/* The bit of PERF_FORMAT_LOST, which headers before Linux 6.0 lack. */
static size_t lost_words(uint64_t format)
{
	return format >> 4 & 1;
}

static inline struct body_part take_array(struct body_reader *body, uint64_t count,
					  size_t item_size)
{
	const uint8_t *items = cursor_take(&body->rest, count, item_size);
	return items ? (struct body_part){ (uint16_t)(items - body->start),
					   (uint16_t)(count * item_size) }
		     : (struct body_part){ 0 };
}

/* A group gives its times once, before its counters; a lone counter gives them after its value. */
static struct body_part take_counters(uint64_t format, struct body_reader *body)
{
	size_t words = 1 + count_bits(format & PERF_FORMAT_ID) + lost_words(format);
	if (!(format & PERF_FORMAT_GROUP))
		return take_array(body, words + time_words(format), WORD);
	uint64_t count = cursor_u64(&body->rest);
	cursor_take(&body->rest, time_words(format), WORD);
	return take_array(body, count, words * WORD);
}

bool perf_sample_next_counter(const struct perf_event *event, struct cursor *counters, uint64_t *id,
			      uint64_t *value)
{
	uint64_t format = event->read_format;
	*value = cursor_u64(counters);
	if (!(format & PERF_FORMAT_GROUP))
		cursor_take(counters, time_words(format), WORD);
	*id = format & PERF_FORMAT_ID ? cursor_u64(counters) : 0;
	cursor_take(counters, lost_words(format), WORD);
	return !counters->has_overrun;
}

static struct body_part take_branches(uint64_t branch_type, struct body_reader *body)
{
	uint64_t count = cursor_u64(&body->rest);
	if (branch_type & PERF_SAMPLE_BRANCH_HW_INDEX)
		cursor_u64(&body->rest);
	struct body_part branches = take_array(body, count, BRANCH_SIZE);
	if (branch_type & BRANCHES_HAVE_COUNTERS)
		cursor_take(&body->rest, count, WORD);
	return branches;
}

bool perf_sample_next_branch(struct cursor *branches, struct branch *branch)
{
	branch->from = cursor_u64(branches);
	branch->to = cursor_u64(branches);
	/* Sixteen bits after four flags, counted from the end where bit-fields start. */
	branch->cycles = cursor_u64(branches) >> (branches->is_swapped ? 44 : 4) & 0xffff;
	return !branches->has_overrun;
}

/* Leaves `registers` alone unless they are those of 64-bit code. */
static inline void take_registers(uint64_t mask, struct body_reader *body,
				  struct sample_registers *registers)
{
	uint64_t abi = cursor_u64(&body->rest);
	if (abi == PERF_SAMPLE_REGS_ABI_NONE)
		return;
	struct body_part values = take_array(body, count_bits(mask), WORD);
	if (abi == PERF_SAMPLE_REGS_ABI_64)
		*registers = (struct sample_registers){ values, mask };
}

static struct body_part take_stack(struct body_reader *body)
{
	struct body_part stack = take_array(body, cursor_u64(&body->rest), 1);
	uint64_t filled = stack.size ? cursor_u64(&body->rest) : 0;
	stack.size = filled <= stack.size ? (uint16_t)filled : 0;
	return stack;
}

bool perf_sample_read_tail(const struct perf_event *event, const struct record *record,
			   struct sample_tail *tail)
{
	struct body_reader reader = { record->body, record->body.at }, *body = &reader;
	struct sample_parts *parts = &tail->parts;
	uint64_t fields = event->sample_type;
	*tail = (struct sample_tail){ 0 };
	cursor_take(&body->rest, event->layout.size, 1);
	if (fields & PERF_SAMPLE_READ)
		tail->counters = take_counters(event->read_format, body);
	if (fields & PERF_SAMPLE_CALLCHAIN)
		parts->chain = take_array(body, cursor_u64(&body->rest), WORD);
	if (fields & PERF_SAMPLE_RAW)
		cursor_take(&body->rest, cursor_u32(&body->rest), 1);
	if (fields & PERF_SAMPLE_BRANCH_STACK)
		parts->branches = take_branches(event->branch_type, body);
	if (perf_event_has_call_stack(event))
		parts->calls = parts->branches;
	if (fields & PERF_SAMPLE_REGS_USER)
		take_registers(event->user_registers, body, &parts->user_registers);
	if (record_mode(record->misc) == PERF_RECORD_MISC_USER)
		parts->registers = parts->user_registers;
	if (fields & PERF_SAMPLE_STACK_USER)
		parts->stack = take_stack(body);
	if (fields & PERF_SAMPLE_WEIGHT)
		tail->weight = cursor_u64(&body->rest);
	else if (fields & PERF_SAMPLE_WEIGHT_STRUCT)
		tail->weight =
			(uint32_t)cursor_u64(&body->rest); /* the latency of the access itself */
	if (fields & PERF_SAMPLE_DATA_SRC)
		tail->data_source = cursor_u64(&body->rest);
	if (fields & PERF_SAMPLE_TRANSACTION)
		cursor_u64(&body->rest);
	if (fields & PERF_SAMPLE_REGS_INTR)
		take_registers(event->interrupt_registers, body, &parts->registers);
	if (fields & PERF_SAMPLE_PHYS_ADDR)
		cursor_u64(&body->rest);
	if (fields & PERF_SAMPLE_CGROUP)
		tail->cgroup = cursor_u64(&body->rest);
	return !body->rest.has_overrun;
}
