#include "input/perf/intake.h"

#include "base/memory.h"
#include "input/perf/changes.h"
#include "input/perf/header_reader.h"
#include "input/perf/sample.h"

static const uint64_t COUNTED_TAIL_FIELDS =
	PERF_SAMPLE_READ | PERF_SAMPLE_WEIGHT_TYPE | PERF_SAMPLE_DATA_SRC;

void perf_intake_deinit(struct perf_intake *intake)
{
	map_deinit(&intake->counters);
	spe_trace_deinit(&intake->spe);
}

static struct kept_record *keep_record(struct perf_intake *intake, const struct record *record)
{
	struct kept_record *kept =
		time_order_new_record(intake->order, (uint32_t)record->body.left);
	kept->type = record->type;
	memcpy(kept->body, record->body.at, kept->size);
	return kept;
}

static bool takes_callers(const struct perf_intake *intake, const struct perf_event *event)
{
	return intake->timeline->frames && perf_event_has_callers(event);
}

/* All that a further counter of one sample needs. */
static struct kept_record *keep_callers(struct perf_intake *intake, const struct record *record,
					const struct sample_parts *parts)
{
	struct kept_record *kept = keep_record(intake, record);
	kept->parts = (struct sample_parts){ .calls = parts->calls,
					     .chain = parts->chain,
					     .stack = parts->stack,
					     .user_registers = parts->user_registers };
	kept->data_address = 0;
	kept->has_callers = true;
	return kept;
}

static struct kept_record *keep_sample(struct perf_intake *intake, const struct perf_event *event,
				       const struct record *record,
				       const struct sample_parts *parts)
{
	struct kept_record *kept = keep_callers(intake, record, parts);
	kept->has_callers = takes_callers(intake, event);
	kept->parts.registers = parts->registers;
	if (!perf_event_filters_branches(event))
		kept->parts.branches = parts->branches;
	if (event->layout.address >= 0)
		kept->data_address =
			load_u64(record->body.at + event->layout.address, record->body.is_swapped);
	return kept;
}

static struct tally *tally_of(const struct perf_intake *intake)
{
	return intake->header->files->tally;
}

/* Queues the sample that lies in the order's room, unless --time leaves it out. */
static void commit_sample(struct perf_intake *intake, const struct timed_entry *entry)
{
	struct time_filter *times = tally_of(intake)->times;
	if (!times || time_filter_takes(times, entry->time))
		time_order_commit(intake->order, entry);
	else
		free(entry->record);
}

/* How far a counter went since its last sample. One that is inherited counts for each thread. */
static uint64_t counter_advance(struct perf_intake *intake, const struct perf_event *event,
				const uint64_t id, uint32_t tid, uint64_t value)
{
	uint64_t key = map_mix(id, event->flags & FLAG_INHERIT ? tid : 0);
	uint64_t stored = map_get(&intake->counters, key), last = stored ? stored - 1 : 0;
	map_put(&intake->counters, key, value + 1 ?: 1);
	return value >= last ? value - last : value;
}

/* In leader sampling, each counter of the group that advanced has a sample of its own. */
static void queue_counters(struct perf_intake *intake, const struct perf_event *leader,
			   const struct record *record, const struct sample_tail *tail,
			   struct timed_entry entry)
{
	const struct perf_events *events = intake->header->events;
	struct cursor counters =
		body_part_in(record->body.at, tail->counters, record->body.is_swapped);
	for (uint64_t id, value; perf_sample_next_counter(leader, &counters, &id, &value);) {
		const struct perf_event *event = perf_events_by_id(events, id);
		entry.period = event ? counter_advance(intake, event, id, entry.tid, value) : 0;
		if (!entry.period)
			continue;
		entry.event = (uint16_t)(event - events->all.items);
		*time_order_room(intake->order, 1) = entry;
		commit_sample(intake, &entry);
		entry.record = takes_callers(intake, leader)
				       ? keep_callers(intake, record, &tail->parts)
				       : NULL;
	}
	free(entry.record);
}

static void take_sample_with_tail(struct perf_intake *intake, const struct perf_event *event,
				  const struct record *record, struct timed_entry *entry)
{
	struct sample_tail tail;
	if (!perf_sample_read_tail(event, record, &tail)) {
		intake->damaged_records++;
		/* Whether a sample counts must not depend on which details a command asks for. */
		if (!(event->sample_type & COUNTED_TAIL_FIELDS))
			commit_sample(intake, entry);
		return;
	}
	entry->weight = tail.weight;
	entry->data_source = tail.data_source;
	if (tail.cgroup && tally_of(intake)->hits.kept.cgroup)
		entry->cgroup = tally_cgroup(tally_of(intake), tail.cgroup);
	if (event->sample_type & intake->kept_fields || takes_callers(intake, event))
		entry->record = keep_sample(intake, event, record, &tail.parts);
	if (event->sample_type & PERF_SAMPLE_READ && event->read_format & PERF_FORMAT_ID)
		queue_counters(intake, event, record, &tail, *entry);
	else
		commit_sample(intake, entry);
}

/* Whether its leading fields alone say that a sample counts, and how. */
static bool is_plain(const struct perf_intake *intake, const struct perf_event *event)
{
	const struct tally *tally = tally_of(intake);
	uint64_t wanted = COUNTED_TAIL_FIELDS | intake->kept_fields |
			  (tally->hits.kept.cgroup ? PERF_SAMPLE_CGROUP : 0);
	return !(event->sample_type & wanted) && !tally->times && !takes_callers(intake, event);
}

/* Returns the sample's time. */
static inline uint64_t take_sample(struct perf_intake *intake, const struct record *record)
{
	const struct perf_events *events = intake->header->events;
	const struct perf_event *event = events->all.count == 1
						 ? events->all.items
						 : perf_events_of_sample(events, &record->body);
	if (!event || record->body.left < event->layout.size) {
		intake->damaged_records++;
		return 0;
	}
	struct timed_entry *entry = time_order_room(intake->order, 1);
	perf_sample_read_head(event, record, entry);
	entry->event = (uint16_t)(event - events->all.items);

	uint64_t time = entry->time;
	if (!is_plain(intake, event))
		take_sample_with_tail(intake, event, record, entry);
	else if (perf_timeline_is_timeless(intake->timeline, entry))
		perf_timeline_count_timeless(intake->timeline, entry);
	else
		time_order_commit(intake->order, entry);
	return time;
}

/* Returns the record's time, or 0. */
static uint64_t take_change(struct perf_intake *intake, const struct record *record)
{
	const struct perf_events *events = intake->header->events;
	uint64_t time = perf_events_origin_of(events, &record->body).time;
	/* With no times on such records, their place in the file is all there is to go by. */
	if (!perf_events_have_times(events))
		time_order_finish(intake->order);
	/*
	 * What perf makes up for the state at the start has no time, and nothing comes before it.
	 */
	bool is_first = !time && !intake->order->held;
	struct timed_entry *entry = time_order_room(intake->order, 1);
	*entry = (struct timed_entry){ .time = time == UINT64_MAX ? 0 : time,
				       .event = ENTRY_IS_CHANGE,
				       .misc = record->misc,
				       .record = keep_record(intake, record) };
	time_order_commit(intake->order, entry);
	if (is_first || !perf_events_have_times(events))
		time_order_finish(intake->order);
	return time;
}

static void take_spe_sample(struct perf_intake *intake, const struct spe_sample *sample)
{
	struct time_filter *times = tally_of(intake)->times;
	if (times && !time_filter_takes(times, sample->entry.time))
		return;
	struct timed_entry *entry = time_order_room(intake->order, 1);
	*entry = sample->entry;
	/* With no time, a sample follows all that came before its piece, as its mappings did. */
	entry->has_no_time = !entry->time;
	entry->time = entry->time ?: intake->order->latest;
	if (intake->kept_fields & PERF_SAMPLE_ADDR) {
		/* The order knows of its records by their size, so none may be empty. */
		entry->record = time_order_new_record(intake->order, sizeof(sample->data_address));
		*entry->record = (struct kept_record){ .size = sizeof(sample->data_address),
						       .data_address = sample->data_address };
	}
	time_order_commit(intake->order, entry);
}

static void take_spe_piece(struct perf_intake *intake, struct perf_stream *stream,
			   struct cursor body, uint64_t *latest)
{
	struct spe_buffer *buffer = spe_trace_start_piece(&intake->spe, body);
	for (struct byte_window bytes; (bytes = perf_stream_next_payload(stream)).at;)
		for (struct spe_sample sample;
		     spe_trace_next(&intake->spe, buffer, &bytes, &sample);) {
			take_spe_sample(intake, &sample);
			*latest = MAX(*latest, sample.entry.time);
		}
}

static void take_other(struct perf_intake *intake, struct record record)
{
	switch (record.type) {
	case PERF_RECORD_LOST:
		cursor_u64(&record.body); /* id */
		intake->lost_in_buffers += cursor_u64(&record.body);
		break;
	case PERF_RECORD_LOST_SAMPLES:
		if (!(record.misc & MISC_LOST_TO_FILTER))
			intake->lost_by_events += cursor_u64(&record.body);
		break;
	case PERF_RECORD_CGROUP: {
		uint64_t id = cursor_u64(&record.body);
		if (tally_of(intake)->hits.kept.cgroup)
			tally_name_cgroup(tally_of(intake), id, cursor_text(&record.body));
		break;
	}
	case RECORD_FINISHED_ROUND:
		/* A trace can come any number of rounds late, but a live view cannot wait. */
		if (intake->trusts_rounds && (!intake->header->has_spe_trace || intake->is_live))
			time_order_finish_round(intake->order);
		break;
	case RECORD_AUXTRACE:
		intake->has_skipped_trace = true;
		break;
	case RECORD_AUXTRACE_INFO:
	case RECORD_TIME_CONV:
	case PERF_RECORD_AUX:
		intake->damaged_records += !spe_trace_take_record(&intake->spe, record);
		break;
	default:
		intake->damaged_records += !perf_header_take_record(intake->header, record);
	}
}

/*
 * Takes the run of samples that comes next, if there is one event and it has only leading fields.
 * This is the common case, and here all that it needs stays in registers.
 */
static size_t take_plain_samples(struct perf_intake *intake, struct byte_window *records,
				 size_t most, uint64_t *latest)
{
	const struct perf_events *events = intake->header->events;
	if (events->all.count != 1 || !is_plain(intake, events->all.items) ||
	    intake->header->is_swapped)
		return 0;
	const struct perf_event event = *events->all.items;
	struct byte_window window = *records, rest = window;
	struct timed_entry *first = time_order_room(intake->order, most), *entry = first;
	uint64_t earliest = UINT64_MAX, last = 0;
	size_t taken = 0;
	for (struct record record;
	     taken < most && perf_stream_take(&rest, false, &record) &&
	     record.type == PERF_RECORD_SAMPLE && record.body.left >= event.layout.size;
	     taken++) {
		window = rest;
		perf_sample_read_head(&event, &record, entry);
		entry->event = 0;

		last = MAX(last, entry->time);
		if (perf_timeline_is_timeless(intake->timeline, entry)) {
			perf_timeline_count_timeless(intake->timeline, entry);
			continue;
		}
		earliest = MIN(earliest, entry->time);
		entry++;
	}
	*records = window;
	*latest = MAX(*latest, last);
	time_order_commit_samples(intake->order, (size_t)(entry - first), earliest, last);
	return taken;
}

/*
 * A stream with no end must keep nothing of the processes that come and go: it heeds their exits,
 * and leaves out their mappings of data, which serve only to place data addresses.
 */
static bool is_change(const struct perf_intake *intake, const struct record *record)
{
	bool is_mapping = record->type == PERF_RECORD_MMAP || record->type == PERF_RECORD_MMAP2;
	if (intake->is_live && is_mapping)
		return !(record->misc & PERF_RECORD_MISC_MMAP_DATA);
	return perf_change_is_type(record->type) ||
	       (intake->is_live && record->type == PERF_RECORD_EXIT) ||
	       (intake->header->has_spe_trace && switches_take_type(record->type));
}

static void take_record(struct perf_intake *intake, const struct record *record, uint64_t *latest)
{
	uint64_t time = 0;
	if (record->type == PERF_RECORD_SAMPLE)
		time = take_sample(intake, record);
	else if (is_change(intake, record))
		time = take_change(intake, record);
	else
		take_other(intake, *record);
	*latest = MAX(*latest, time);
}

bool perf_intake_take(struct perf_intake *intake, struct perf_stream *stream, size_t count,
		      uint64_t *latest)
{
	for (struct record record; count; count--) {
		if (!stream->payload)
			count -= take_plain_samples(intake, stream->window, count - 1, latest);
		if (!perf_stream_next(stream, &record))
			return false;
		if (record.type == RECORD_AUXTRACE && intake->header->has_spe_trace)
			take_spe_piece(intake, stream, record.body, latest);
		else
			take_record(intake, &record, latest);
	}
	return true;
}

void perf_intake_take_all(struct perf_intake *intake, struct byte_window records, uint64_t *latest)
{
	enum { LONGEST_RUN = 256 };
	for (struct record record;
	     perf_stream_take(&records, intake->header->is_swapped, &record);) {
		take_record(intake, &record, latest);
		take_plain_samples(intake, &records, LONGEST_RUN, latest);
	}
}
