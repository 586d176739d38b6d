#include "input/tally.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/memory.h"

/* A collision costs a mispredicted branch for each sample, so the slots are kept sparse. */
enum { FIRST_HIT_SLOTS = 1 << 15, SLOTS_PER_HIT = 4 };
enum { MIN_CACHE_LINE = 16, USUAL_CACHE_LINE = 64, MAX_CACHE_LINE = 1024 };

static void clear_hit_slots(struct tally *tally, size_t count)
{
	free(tally->hit_slots);
	tally->hit_slots = ALLOCATE(uint32_t, count);
	tally->hit_slot_mask = count - 1;
}

void tally_init(struct tally *tally, struct recording *recording, unsigned context_fields)
{
	*tally = (struct tally){ .recording = recording, .context_fields = context_fields };
	clear_hit_slots(tally, FIRST_HIT_SLOTS);
}

void tally_deinit(struct tally *tally)
{
	free(tally->hit_slots);
	map_deinit(&tally->events);
	map_deinit(&tally->binaries);
	map_deinit(&tally->branch_runs);
	vector_for_each(warning, &tally->warnings)
		free(*warning);
	vector_deinit(&tally->warnings);
}

const char *tally_string(struct tally *tally, const char *string)
{
	struct string_table *strings = &tally->recording->strings;
	return string ? string_table_text(strings, string_table_intern(strings, string)) : NULL;
}

event_index tally_event(struct tally *tally, const struct event *event, uint64_t occurrence)
{
	struct recording *recording = tally->recording;
	uint64_t key = map_mix(map_hash_string(event->name), occurrence);
	if (!map_get(&tally->events, key)) {
		vector_push(&recording->events,
			    (struct event){ .name = tally_string(tally, event->name),
					    .is_simulated = event->is_simulated });
		map_put(&tally->events, key, recording->events.count);
	}
	event_index index = (event_index)(map_get(&tally->events, key) - 1);
	struct event *merged = &recording->events.items[index];
	merged->has_weight |= event->has_weight;
	merged->has_data_source |= event->has_data_source;
	merged->has_data_address |= event->has_data_address;
	merged->has_registers |= event->has_registers;
	merged->has_branches |= event->has_branches;
	return index;
}

binary_index tally_binary(struct tally *tally, uint64_t key, const struct binary_identity *identity)
{
	struct recording *recording = tally->recording;
	key = map_mix(key, tally->input);
	if (!map_get(&tally->binaries, key)) {
		struct binary_identity copy = *identity;
		copy.path = tally_string(tally, identity->path);
		copy.name = tally_string(tally, identity->name);
		copy.anchor = tally_string(tally, identity->anchor);
		copy.kernel_release = tally_string(tally, identity->kernel_release);
		vector_push(&recording->binaries, copy);
		map_put(&tally->binaries, key, recording->binaries.count);
	}
	return (binary_index)(map_get(&tally->binaries, key) - 1);
}

static inline bool is_same_hit(const struct hit *left, const struct hit *right)
{
	return left->site.position == right->site.position &&
	       left->site.binary == right->site.binary && left->event == right->event &&
	       left->is_exact == right->is_exact &&
	       left->context.data_source == right->context.data_source &&
	       left->context.comm == right->context.comm &&
	       left->context.pid == right->context.pid && left->context.tid == right->context.tid &&
	       left->context.cpu == right->context.cpu;
}

/* Runs for every sample, so its hash is a few independent multiplications and no call. */
static inline uint32_t *slot_of_hit(const struct tally *tally, const struct hit *hit)
{
	const struct context *context = &hit->context;
	uint64_t hash = hit->site.position +
			((uint64_t)hit->site.binary << 32 | hit->event) * 0xc2b2ae3d27d4eb4f +
			((uint64_t)context->pid << 32 | context->tid) * 0x165667b19e3779f9 +
			((uint64_t)context->comm << 32 | context->cpu) * 0xd6e8feb86659fd93 +
			context->data_source * 0xff51afd7ed558ccd;
	size_t at = (size_t)(((hash ^ (hash >> 32)) * 0x9e3779b97f4a7c15) >> 32);
	for (;; at++) {
		uint32_t *slot = &tally->hit_slots[at & tally->hit_slot_mask];
		if (!*slot || is_same_hit(&tally->recording->hits.items[*slot - 1], hit))
			return slot;
	}
}

__attribute__((noinline)) static void add_new_hit(struct tally *tally, struct hit hit)
{
	struct recording *recording = tally->recording;
	if (recording->hits.count * SLOTS_PER_HIT > tally->hit_slot_mask) {
		clear_hit_slots(tally, (tally->hit_slot_mask + 1) * 2);
		for (uint32_t i = 0; i < recording->hits.count; i++)
			*slot_of_hit(tally, &recording->hits.items[i]) = i + 1;
	}
	vector_push(&recording->hits, hit);
	*slot_of_hit(tally, &hit) = (uint32_t)recording->hits.count;
}

void tally_hit(struct tally *tally, const struct hit *hit)
{
	unsigned fields = tally->context_fields;
	struct hit key = {
		.site = { hit->site.position, hit->site.binary },
		.context = { .data_source = hit->context.data_source,
			     .comm = fields & CONTEXT_COMM ? hit->context.comm : 0,
			     .pid = fields & CONTEXT_PID ? hit->context.pid : 0,
			     .tid = fields & CONTEXT_TID ? hit->context.tid : 0,
			     .cpu = fields & CONTEXT_CPU ? hit->context.cpu : 0 },
		.event = hit->event,
		.is_exact = hit->is_exact,
	};
	uint32_t slot = *slot_of_hit(tally, &key);
	if (!slot) {
		add_new_hit(tally, key);
		slot = (uint32_t)tally->recording->hits.count;
	}
	struct hit *sum = &tally->recording->hits.items[slot - 1];
	sum->samples += hit->samples;
	sum->period += hit->period;
	sum->weight += hit->weight;
}

void tally_branch_run(struct tally *tally, const struct branch_run *run)
{
	struct recording *recording = tally->recording;
	const uint64_t ends[] = { run->first.binary, run->first.position, run->last };
	uint64_t key = map_hash(ends, sizeof(ends));
	uint64_t found = map_get(&tally->branch_runs, key);
	if (!found) {
		vector_push(&recording->branch_runs, *run);
		map_put(&tally->branch_runs, key, recording->branch_runs.count);
		return;
	}
	struct branch_run *sum = &recording->branch_runs.items[found - 1];
	sum->count += run->count;
	sum->cycles += run->cycles;
	sum->min_cycles = MIN(sum->min_cycles, run->min_cycles);
	sum->max_cycles = MAX(sum->max_cycles, run->max_cycles);
}

void tally_cache_line_size(struct tally *tally, uint64_t size)
{
	bool is_plausible =
		size >= MIN_CACHE_LINE && size <= MAX_CACHE_LINE && !(size & (size - 1));
	if (is_plausible && !tally->recording->cache_line_size)
		tally->recording->cache_line_size = (uint32_t)size;
}

void tally_warn(struct tally *tally, const char *format, ...)
{
	char *warning;
	va_list arguments;
	va_start(arguments, format);
	if (vasprintf(&warning, format, arguments) < 0)
		memory_exhausted();
	va_end(arguments);
	vector_push(&tally->warnings, warning);
}

/* Equal for identities that must lead to the same file. Their strings are interned. */
static uint64_t identity_key(const struct binary_identity *identity)
{
	const uint64_t what[] = { (uintptr_t)identity->path,   (uintptr_t)identity->name,
				  (uintptr_t)identity->anchor, identity->kind,
				  identity->machine,	       identity->position_kind };
	const uint64_t which[] = { identity->device_major,
				   identity->device_minor,
				   identity->inode,
				   identity->generation,
				   (uint64_t)identity->recorded_at,
				   (uintptr_t)identity->kernel_release };
	const struct build_id *id = &identity->build_id;
	return map_mix(map_hash(what, sizeof(what)),
		       id->size ? map_hash(id->bytes, id->size) : map_hash(which, sizeof(which)));
}

/* Counts everything again, in place, under the binaries' new numbers. */
static void renumber_binaries(struct tally *tally, const binary_index *numbers)
{
	struct recording *recording = tally->recording;
	size_t hit_count = recording->hits.count, run_count = recording->branch_runs.count;
	recording->hits.count = recording->branch_runs.count = 0;
	clear_hit_slots(tally, tally->hit_slot_mask + 1);
	map_deinit(&tally->branch_runs);
	for (size_t i = 0; i < hit_count; i++) {
		struct hit hit = recording->hits.items[i];
		hit.site.binary = numbers[hit.site.binary];
		tally_hit(tally, &hit);
	}
	for (size_t i = 0; i < run_count; i++) {
		struct branch_run run = recording->branch_runs.items[i];
		run.first.binary = numbers[run.first.binary];
		tally_branch_run(tally, &run);
	}
	for (size_t i = 0; i < tally->binaries.capacity; i++) {
		struct map_entry *entry = &tally->binaries.entries[i];
		if (entry->value)
			entry->value = numbers[entry->value - 1] + 1;
	}
}

static void join_binaries(struct tally *tally)
{
	struct recording *recording = tally->recording;
	size_t count = recording->binaries.count, kept = 0;
	AUTO_FREE binary_index *numbers = ALLOCATE(binary_index, count + 1);
	CLEANUP(map_deinit) struct map seen = { 0 };
	for (size_t i = 0; i < count; i++) {
		uint64_t key = identity_key(&recording->binaries.items[i]);
		if (!map_get(&seen, key)) {
			recording->binaries.items[kept++] = recording->binaries.items[i];
			map_put(&seen, key, kept);
		}
		numbers[i] = (binary_index)(map_get(&seen, key) - 1);
	}
	recording->binaries.count = kept;
	if (kept < count)
		renumber_binaries(tally, numbers);
}

void tally_finish(struct tally *tally)
{
	join_binaries(tally);
	tally_cache_line_size(tally, USUAL_CACHE_LINE);
	vector_for_each(hit, &tally->recording->hits) {
		struct event *event = &tally->recording->events.items[hit->event];
		event->samples += hit->samples;
		event->period += hit->period;
	}
}
