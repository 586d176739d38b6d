#include "input/perf/events.h"

#include "base/memory.h"
#include "input/perf/event_names.h"

void perf_events_deinit(struct perf_events *events)
{
	vector_for_each(event, &events->all)
		free(event->name);
	vector_deinit(&events->all);
	map_deinit(&events->by_id);
	map_deinit(&events->occurrences);
}

static int8_t place_field(struct sample_layout *layout, uint64_t is_present)
{
	if (!is_present)
		return -1;
	layout->size += sizeof(uint64_t);
	return (int8_t)(layout->size - sizeof(uint64_t));
}

static struct sample_layout lay_out_sample(uint64_t fields)
{
	struct sample_layout layout = { 0 };
	int8_t identifier = place_field(&layout, fields & PERF_SAMPLE_IDENTIFIER);
	layout.ip = place_field(&layout, fields & PERF_SAMPLE_IP);
	layout.tid = place_field(&layout, fields & PERF_SAMPLE_TID);
	layout.time = place_field(&layout, fields & PERF_SAMPLE_TIME);
	layout.address = place_field(&layout, fields & PERF_SAMPLE_ADDR);
	layout.id = place_field(&layout, fields & PERF_SAMPLE_ID);
	place_field(&layout, fields & PERF_SAMPLE_STREAM_ID);
	layout.cpu = place_field(&layout, fields & PERF_SAMPLE_CPU);
	layout.period = place_field(&layout, fields & PERF_SAMPLE_PERIOD);
	if (identifier >= 0)
		layout.id = identifier;
	return layout;
}

/* A machine of the other byte order fills a word of bit-fields from its other end. */
static uint64_t mirror_flags(uint64_t word)
{
	uint64_t flags = 0;
	for (unsigned bit = 0; bit < 64; bit++)
		flags |= (word >> (63 - bit) & 1) << bit;
	uint64_t precise = flags >> FLAG_PRECISE_SHIFT & 3;
	return precise == 1 || precise == 2 ? flags ^ 3U << FLAG_PRECISE_SHIFT : flags;
}

static bool is_fault(const struct perf_event *event)
{
	return event->type == PERF_TYPE_SOFTWARE &&
	       (event->config == PERF_COUNT_SW_PAGE_FAULTS ||
		(event->config >= PERF_COUNT_SW_PAGE_FAULTS_MIN &&
		 event->config <= PERF_COUNT_SW_EMULATION_FAULTS));
}

/* An older, shorter structure reads as zeros at its end; a newer one's end is of no concern. */
static struct perf_event read_attributes(struct cursor attributes)
{
	struct perf_event event = { .type = cursor_u32(&attributes) };
	cursor_u32(&attributes); /* size */
	event.config = cursor_u64(&attributes);
	event.period = cursor_u64(&attributes);
	event.sample_type = cursor_u64(&attributes);
	event.read_format = cursor_u64(&attributes);
	event.flags = cursor_u64(&attributes);
	cursor_take(&attributes, 3, sizeof(uint64_t)); /* wakeup and breakpoint */
	event.branch_type = cursor_u64(&attributes);
	event.user_registers = cursor_u64(&attributes);
	cursor_u64(&attributes); /* stack size and clock */
	event.interrupt_registers = cursor_u64(&attributes);
	if (attributes.is_swapped)
		event.flags = mirror_flags(event.flags);
	event.layout = lay_out_sample(event.sample_type);
	event.is_fault = is_fault(&event);
	return event;
}

bool perf_events_add(struct perf_events *events, struct cursor attributes, struct cursor ids)
{
	events->are_too_many = events->all.count >= MAX_PERF_EVENTS;
	if (attributes.left < PERF_ATTR_SIZE_VER0 || events->are_too_many)
		return false;
	vector_push(&events->all, read_attributes(attributes));
	while (ids.left >= sizeof(uint64_t))
		map_put(&events->by_id, cursor_u64(&ids), events->all.count);
	return true;
}

uint16_t perf_events_add_decoded(struct perf_events *events, const char *name, uint64_t fields)
{
	vector_push(&events->all, (struct perf_event){ .layout = lay_out_sample(fields),
						       .sample_type = fields,
						       .name = memory_copy_string(name) });
	return (uint16_t)(events->all.count - 1);
}

struct error *perf_events_excess(const char *file_name)
{
	return error_create("%s has more than %d events. Record fewer at a time", file_name,
			    MAX_PERF_EVENTS);
}

void perf_event_set_name(struct perf_event *event, const char *name)
{
	if (!event || !*name)
		return;
	free(event->name);
	event->name = memory_copy_string(name);
}

struct perf_event *perf_events_by_id(const struct perf_events *events, uint64_t id)
{
	uint64_t found = map_get(&events->by_id, id);
	if (found)
		return &events->all.items[found - 1];
	/* The records that perf makes up have the id 0. */
	return events->all.count == 1 || !id ? events->all.items : NULL;
}

/* The id lies at the same place in the samples of all events. */
struct perf_event *perf_events_of_sample(const struct perf_events *events,
					 const struct cursor *body)
{
	struct perf_event *first = events->all.items;
	if (events->all.count <= 1 || first->layout.id < 0)
		return first;
	if (body->left < (size_t)first->layout.id + sizeof(uint64_t))
		return NULL;
	return perf_events_by_id(events, load_u64(body->at + first->layout.id, body->is_swapped));
}

bool perf_events_have_times(const struct perf_events *events)
{
	const struct perf_event *first = events->all.items;
	return first && first->flags & FLAG_SAMPLE_ID_ALL;
}

struct record_origin perf_events_origin_of(const struct perf_events *events,
					   const struct cursor *body)
{
	struct record_origin origin = { 0, UINT32_MAX, UINT32_MAX, CPU_UNKNOWN };
	if (!perf_events_have_times(events))
		return origin;
	const struct perf_event *event = events->all.items;
	if (event->sample_type & PERF_SAMPLE_IDENTIFIER && body->left >= sizeof(uint64_t)) {
		uint64_t id = load_u64(body->at + body->left - sizeof(id), body->is_swapped);
		event = perf_events_by_id(events, id) ?: event;
	}
	const uint64_t ids = PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID;
	uint64_t fields = event->sample_type & (PERF_SAMPLE_TID | PERF_SAMPLE_TIME | ids |
						PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER);
	struct cursor end = *body;
	if (!cursor_take(&end, end.left - count_bits(fields) * sizeof(uint64_t), 1))
		return origin;
	if (fields & PERF_SAMPLE_TID) {
		origin.pid = cursor_u32(&end);
		origin.tid = cursor_u32(&end);
	}
	if (fields & PERF_SAMPLE_TIME)
		origin.time = cursor_u64(&end);
	cursor_take(&end, count_bits(fields & ids), sizeof(uint64_t));
	if (fields & PERF_SAMPLE_CPU)
		origin.cpu = cursor_u32(&end);
	return origin;
}

bool perf_event_filters_branches(const struct perf_event *event)
{
	const uint64_t filters =
		PERF_SAMPLE_BRANCH_CALL_STACK | PERF_SAMPLE_BRANCH_IN_TX | PERF_SAMPLE_BRANCH_NO_TX;
	return event->sample_type & PERF_SAMPLE_BRANCH_STACK &&
	       (!(event->branch_type & PERF_SAMPLE_BRANCH_ANY) || event->branch_type & filters);
}

bool perf_event_has_call_stack(const struct perf_event *event)
{
	return event->sample_type & PERF_SAMPLE_BRANCH_STACK &&
	       event->branch_type & PERF_SAMPLE_BRANCH_CALL_STACK;
}

bool perf_event_has_callers(const struct perf_event *event)
{
	return event->sample_type & (PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_STACK_USER) ||
	       perf_event_has_call_stack(event);
}

static bool only_serves_others(const struct perf_event *event)
{
	static const char *const helpers[] = { "intel_pt", "intel_bts", "arm_spe", "cs_etm",
					       "mem-loads-aux" };
	for (size_t i = 0; event->name && i < ARRAY_SIZE(helpers); i++)
		if (strstr(event->name, helpers[i]))
			return true;
	return event->type == PERF_TYPE_SOFTWARE && event->config == PERF_COUNT_SW_DUMMY;
}

static void list_event(struct perf_events *events, struct tally *tally, struct perf_event *event)
{
	if (!event->name)
		event->name = perf_event_default_name(event->type, event->config, event->flags);
	uint64_t fields = event->sample_type, key = map_hash_string(event->name);
	uint64_t occurrence = map_get(&events->occurrences, key);
	map_put(&events->occurrences, key, occurrence + 1);
	const struct event listed = {
		.name = event->name,
		.has_weight = fields & PERF_SAMPLE_WEIGHT_TYPE,
		.has_data_source = fields & PERF_SAMPLE_DATA_SRC,
		.has_data_address = fields & PERF_SAMPLE_ADDR,
		.has_registers = fields & (PERF_SAMPLE_REGS_USER | PERF_SAMPLE_REGS_INTR),
		.has_branches = fields & PERF_SAMPLE_BRANCH_STACK,
		.has_cgroup = fields & PERF_SAMPLE_CGROUP,
		.has_callers = perf_event_has_callers(event),
		.has_filtered_branches = perf_event_filters_branches(event),
	};
	event->index = tally_event(tally, &listed, occurrence);
	event->is_listed = true;
}

void perf_events_list(struct perf_events *events, struct tally *tally, struct perf_event *sampled)
{
	for (; events->listed_up_to < events->all.count; events->listed_up_to++) {
		struct perf_event *event = &events->all.items[events->listed_up_to];
		if (!only_serves_others(event))
			list_event(events, tally, event);
	}
	if (sampled && !sampled->is_listed)
		list_event(events, tally, sampled);
}
