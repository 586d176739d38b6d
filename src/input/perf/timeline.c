#include "input/perf/timeline.h"

#include "base/memory.h"
#include "input/common/history.h"
#include "input/perf/callers.h"
#include "input/perf/changes.h"
#include "input/perf/sample.h"

enum { BATCH = 64 };
/* Enough of a record for its registers and the innermost frames of its stack dump. */
enum { PREFETCHED_BYTES = 1024 };

void perf_timeline_init(struct perf_timeline *timeline, const struct perf_header *header,
			const struct sample_visitor *visitor)
{
	*timeline = (struct perf_timeline){
		.header = header,
		.visitor = visitor,
		.tasks = { .strings = &header->files->tally->recording->strings },
	};
}

void perf_timeline_deinit(struct perf_timeline *timeline)
{
	tasks_deinit(&timeline->tasks);
	switches_deinit(&timeline->switches);
}

static struct record record_of(const struct perf_timeline *timeline,
			       const struct timed_entry *entry)
{
	const struct kept_record *kept = entry->record;
	return (struct record){ kept->type,
				entry->misc,
				{ kept->body, kept->size, timeline->header->is_swapped, false } };
}

static struct mapping find_mapping(struct perf_timeline *timeline, unsigned mode, uint64_t ip)
{
	const struct mapping *found = NULL;
	if (mode == PERF_RECORD_MISC_KERNEL)
		found = address_space_find(&timeline->tasks.kernel, ip);
	else if (mode == PERF_RECORD_MISC_USER)
		found = address_space_find(timeline->thread->space, ip);
	if (found) {
		timeline->has_unplaced_kernel_samples |= found->file->is_unplaced_kernel;
		return *found;
	}
	bool is_guest =
		mode == PERF_RECORD_MISC_GUEST_KERNEL || mode == PERF_RECORD_MISC_GUEST_USER;
	return (struct mapping){ .file = mapped_files_anonymous(timeline->header->files,
								is_guest ? "[guest]"
									 : "[unknown]") };
}

/* A branch stack mixes user and kernel addresses, and says of none which it is. */
static void count_run(struct perf_timeline *timeline, const struct hit *hit, uint64_t first,
		      const struct branch *last)
{
	const struct mapping *mapping = address_space_find(timeline->thread->space, last->from);
	if (!mapping)
		mapping = address_space_find(&timeline->tasks.kernel, last->from);
	if (!mapping || !last->cycles)
		return;
	struct mapped_files *files = timeline->header->files;
	bool has_start = first >= mapping->start && first <= last->from;
	const struct branch_run run = {
		.first = { has_start ? first + mapping->to_position : RUN_START_UNKNOWN,
			   mapped_files_use(files, mapping->file) },
		.last = last->from + mapping->to_position,
		.count = 1,
		.cycles = last->cycles,
		.min_cycles = last->cycles,
		.max_cycles = last->cycles,
		.context = hit->context,
		.event = hit->event,
	};
	tally_branch_run(files->tally, &run);
}

static void count_branches(struct perf_timeline *timeline, struct cursor branches, struct hit hit)
{
	struct branch later, earlier;
	if (!perf_sample_next_branch(&branches, &later))
		return;
	for (; perf_sample_next_branch(&branches, &earlier); later = earlier)
		count_run(timeline, &hit, earlier.to, &later);
	count_run(timeline, &hit, RUN_START_UNKNOWN, &later);
}

static caller_number callers_of(const struct perf_timeline *timeline,
				const struct timed_entry *entry)
{
	if (!entry->record || !entry->record->has_callers)
		return 0;
	bool is_in_kernel = record_mode(entry->misc) == PERF_RECORD_MISC_KERNEL;
	return perf_callers_of(timeline->frames,
			       is_in_kernel ? &timeline->tasks.kernel : timeline->thread->space,
			       entry);
}

static struct cursor part_of(const struct perf_timeline *timeline, const struct timed_entry *entry,
			     struct body_part part)
{
	return body_part_in(entry->record->body, part, timeline->header->is_swapped);
}

static void visit_sample(const struct perf_timeline *timeline, const struct timed_entry *entry,
			 struct hit hit)
{
	struct sample sample = { .site = hit.site,
				 .context = hit.context,
				 .event = hit.event,
				 .caller = callers_of(timeline, entry),
				 .is_exact = hit.is_exact,
				 .ip = entry->ip,
				 .time = entry->time,
				 .period = entry->period,
				 .weight = entry->weight,
				 .space = timeline->thread->space };
	if (entry->record) {
		const struct sample_registers *registers = &entry->record->parts.registers;
		struct cursor values = part_of(timeline, entry, registers->values);
		sample.data_address = entry->record->data_address;
		sample.register_mask = registers->mask;
		for (uint64_t left = registers->mask; left; left &= left - 1)
			sample.registers[__builtin_ctzll(left)] = cursor_u64(&values);
	}
	timeline->visitor->visit(timeline->visitor->context, &sample);
}

struct data_location sample_locate(const struct sample *sample, uint64_t address)
{
	if (address >> 63)
		return (struct data_location){ UINT64_MAX, address };
	const struct mapping *mapping = address_space_find(sample->space, address);
	if (mapping && mapping->shared_object)
		return (struct data_location){ mapping->shared_object,
					       address + mapping->to_offset };
	return (struct data_location){ sample->context.pid, address };
}

/* Arm's SPE follows one instruction, but `perf inject` does not flag its samples as exact. */
static bool is_from_spe(const struct perf_header *header, uint64_t data_source)
{
	return header->machine == MACHINE_ARM64 &&
	       data_source >> PERF_MEM_OP_SHIFT & (PERF_MEM_OP_LOAD | PERF_MEM_OP_STORE);
}

static struct hit hit_of(const struct perf_header *header, const struct timed_entry *entry,
			 const struct mapping *mapping, string_id comm)
{
	struct perf_event *event = &header->events->all.items[entry->event];
	if (!event->is_listed)
		perf_events_list(header->events, header->files->tally, event);
	return (struct hit){
		.site = { entry->ip + mapping->to_position,
			  mapped_files_use(header->files, mapping->file) },
		.context = { entry->data_source, comm, entry->pid, entry->tid, entry->cpu,
			     entry->cgroup },
		.event = event->index,
		.is_exact = entry->misc & PERF_RECORD_MISC_EXACT_IP ||
			    is_from_spe(header, entry->data_source),
	};
}

static inline bool is_in_lane(const struct lane *lane, const struct timed_entry *entry)
{
	const struct timed_entry *first = &lane->first;
	return entry->ip >= lane->mapping.start && entry->ip < lane->mapping.end &&
	       entry->data_source == first->data_source && entry->pid == first->pid &&
	       entry->tid == first->tid && entry->cpu == first->cpu &&
	       entry->cgroup == first->cgroup && entry->event == first->event &&
	       entry->misc == first->misc;
}

static void enter_lane(const struct perf_header *header, struct lane *lane,
		       const struct timed_entry *entry, string_id comm)
{
	const struct hit hit = hit_of(header, entry, &lane->mapping, comm);
	lane->first = *entry;
	lane->kind = hit_table_kind_of(&header->files->tally->hits, &hit);
}

/* `numbers` has each entry's hit. */
static inline void add_samples(struct recording *recording, const size_t *numbers,
			       const struct timed_entry *entries, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		struct hit *sums = &recording->hits.items[numbers[i]];
		sums->samples++;
		sums->period += entries[i].period;
		sums->weight += entries[i].weight;
	}
	for (size_t i = 0; recording->history.measure && i < count; i++)
		history_add(recording, &recording->hits.items[numbers[i]], entries[i].time,
			    entries[i].period, entries[i].weight);
}

/*
 * Counts the first entry, which is in the lane, and the plain samples in it that follow; gives
 * their number. All are looked up before any is added, so that the cache misses overlap.
 */
static inline size_t count_run_in_lane(struct hit_table *table, const struct lane *lane,
				       const struct timed_entry *entries, size_t most)
{
	struct recording *recording = table->recording;
	size_t numbers[BATCH], count = 0;
	do {
		numbers[count] = hit_table_require(table, &lane->kind,
						   entries[count].ip + lane->mapping.to_position);
		__builtin_prefetch(&recording->hits.items[numbers[count]].period);
	} while (++count < MIN(most, BATCH) && is_in_lane(lane, &entries[count]) &&
		 !entries[count].record);
	add_samples(recording, numbers, entries, count);
	return count;
}

static void note_time(const struct perf_timeline *timeline, const struct timed_entry *entry)
{
	struct recording_span *span = &timeline->header->files->span;
	if (entry->time && (!span->first || entry->time < span->first))
		span->first = entry->time;
}

static void change_lane(struct perf_timeline *timeline, const struct timed_entry *entry)
{
	note_time(timeline, entry);
	const struct thread *thread = timeline->thread;
	if (!thread || thread->tid != entry->tid || thread->pid != entry->pid)
		timeline->thread = tasks_thread(&timeline->tasks, entry->pid, entry->tid);
	timeline->lane.mapping = find_mapping(timeline, record_mode(entry->misc), entry->ip);
	enter_lane(timeline->header, &timeline->lane, entry, timeline->thread->comm);
}

/* A record has waited for a round, and each step of unwinding would miss the cache in turn. */
static void prefetch_record(const struct kept_record *record)
{
	if (record)
		memory_prefetch(record->body, MIN(record->size, PREFETCHED_BYTES));
}

/* As count_run_in_lane(), for samples that have kept their records. */
static size_t count_run_with_details(struct perf_timeline *timeline,
				     const struct timed_entry *entries, size_t most)
{
	struct hit_table *table = &timeline->header->files->tally->hits;
	const struct lane *lane = &timeline->lane;
	struct mapped_file *file = lane->mapping.file;
	caller_number callers[BATCH];
	size_t numbers[BATCH], count = 0;
	do {
		const struct timed_entry *entry = &entries[count];
		if (count + 1 < most)
			prefetch_record(entry[1].record);
		if (count + 2 < most)
			__builtin_prefetch(entry[2].record);
		callers[count] = callers_of(timeline, entry);
		if (timeline->counts_branches)
			count_branches(timeline,
				       part_of(timeline, entry, entry->record->parts.branches),
				       hit_of(timeline->header, entry, &lane->mapping,
					      timeline->thread->comm));
		file->last_sampled = MAX(file->last_sampled, entry->time);
	} while (++count < MIN(most, BATCH) && is_in_lane(lane, &entries[count]) &&
		 entries[count].record);
	for (size_t i = 0; i < count; i++) {
		const struct hit_kind kind = hit_kind_with_caller(lane->kind, callers[i]);
		numbers[i] =
			hit_table_require(table, &kind, entries[i].ip + lane->mapping.to_position);
		__builtin_prefetch(&table->recording->hits.items[numbers[i]].period);
	}
	add_samples(table->recording, numbers, entries, count);
	return count;
}

void perf_timeline_count_timeless(struct perf_timeline *timeline, struct timed_entry *entry)
{
	struct hit_table *table = &timeline->header->files->tally->hits;
	struct lane *lane = &timeline->timeless_lane;
	/* What keeps no hits apart need not end a run. */
	entry->pid &= table->kept.pid;
	entry->tid &= table->kept.tid;
	entry->cpu &= table->kept.cpu;
	if (!is_in_lane(lane, entry)) {
		lane->mapping = timeline->steady;
		enter_lane(timeline->header, lane, entry, STRING_EMPTY);
	}
	count_run_in_lane(table, lane, entry, 1);
}

static void apply_change(struct perf_timeline *timeline, const struct timed_entry *entry)
{
	struct tasks *tasks = &timeline->tasks;
	struct mapped_files *files = timeline->header->files;
	perf_change_apply(tasks, files, record_of(timeline, entry), entry->time);
	note_time(timeline, entry);
	timeline->thread = NULL;
	timeline->lane.mapping = timeline->timeless_lane.mapping = (struct mapping){ 0 };
	if (timeline->visitor || files->tally->hits.kept.comm)
		return;
	const struct mapping *image = address_space_find(&tasks->kernel, tasks->kernel_start);
	bool is_image = image && image->file->identity.kind == BINARY_KERNEL;
	timeline->steady = is_image ? *image : (struct mapping){ 0 };
}

static void advance(struct perf_timeline *timeline, const struct timed_entry *entries, size_t count)
{
	struct hit_table *table = &timeline->header->files->tally->hits;
	const struct lane *lane = &timeline->lane;
	for (const struct timed_entry *entry = entries; entry < entries + count; entry++) {
		if (entry->event == ENTRY_IS_CHANGE) {
			apply_change(timeline, entry);
			continue;
		}
		if (!is_in_lane(lane, entry))
			change_lane(timeline, entry);
		if (timeline->visitor) {
			visit_sample(timeline, entry,
				     hit_of(timeline->header, entry, &lane->mapping,
					    timeline->thread->comm));
			continue;
		}
		size_t left = (size_t)(entries + count - entry);
		size_t counted = entry->record ? count_run_with_details(timeline, entry, left)
					       : count_run_in_lane(table, lane, entry, left);
		entry += counted - 1;
		lane->mapping.file->last_sampled =
			MAX(lane->mapping.file->last_sampled, entry->time);
	}
}

static void advance_in_trace(struct perf_timeline *timeline, struct timed_entry entry)
{
	if (entry.event == ENTRY_IS_CHANGE && switches_take_type(entry.record->type)) {
		switches_apply(&timeline->switches, timeline->header->events,
			       record_of(timeline, &entry));
		return;
	}
	if (entry.thread_source != THREAD_AS_GIVEN) {
		switches_find_thread(&timeline->switches, &timeline->tasks, &entry);
		entry.time = entry.has_no_time ? 0 : entry.time;
	}
	advance(timeline, &entry, 1);
}

void perf_timeline_advance(void *context, const struct timed_entry *entries, size_t count)
{
	struct perf_timeline *timeline = context;
	if (!timeline->header->has_spe_trace)
		advance(timeline, entries, count);
	else
		for (size_t i = 0; i < count; i++)
			advance_in_trace(timeline, entries[i]);
}
