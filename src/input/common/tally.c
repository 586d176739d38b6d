#include "input/common/tally.h"

#include <stdarg.h>

#include "base/memory.h"

enum { MIN_CACHE_LINE = 16, MAX_CACHE_LINE = 1024 };

void tally_init(struct tally *tally, struct recording *recording, unsigned context_fields)
{
	*tally = (struct tally){ .recording = recording };
	hit_table_init(&tally->hits, recording, context_fields);
}

void tally_deinit(struct tally *tally)
{
	hit_table_deinit(&tally->hits);
	map_deinit(&tally->events);
	map_deinit(&tally->binaries);
	map_deinit(&tally->branch_runs);
	map_deinit(&tally->cgroups);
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
	merged->has_callers |= event->has_callers;
	merged->has_cgroup |= event->has_cgroup;
	merged->has_filtered_branches |= event->has_filtered_branches;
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

cgroup_number tally_cgroup(struct tally *tally, uint64_t id)
{
	uint64_t key = map_mix(id, tally->input);
	if (!map_get(&tally->cgroups, key)) {
		vector_push(&tally->recording->cgroups, STRING_EMPTY);
		map_put(&tally->cgroups, key, tally->recording->cgroups.count);
	}
	return (cgroup_number)map_get(&tally->cgroups, key);
}

void tally_name_cgroup(struct tally *tally, uint64_t id, const char *path)
{
	struct recording *recording = tally->recording;
	cgroup_number cgroup = tally_cgroup(tally, id);
	recording->cgroups.items[cgroup - 1] = string_table_intern(&recording->strings, path);
}

void tally_branch_run(struct tally *tally, const struct branch_run *run)
{
	struct recording *recording = tally->recording;
	const struct context *kept = &tally->hits.kept;
	const struct context context = { .comm = run->context.comm & kept->comm,
					 .pid = run->context.pid & kept->pid,
					 .tid = run->context.tid & kept->tid,
					 .cpu = run->context.cpu & kept->cpu,
					 .cgroup = run->context.cgroup & kept->cgroup };
	const uint64_t parts[] = { run->first.binary, run->first.position, run->last,
				   run->event,	      context.comm,	   context.pid,
				   context.tid,	      context.cpu,	   context.cgroup };
	uint64_t key = map_hash(parts, sizeof(parts));
	uint64_t found = map_get(&tally->branch_runs, key);
	if (!found) {
		vector_push(&recording->branch_runs, *run);
		vector_last(&recording->branch_runs)->context = context;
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
	va_list arguments;
	va_start(arguments, format);
	char *warning = memory_format_list(format, arguments);
	va_end(arguments);
	vector_push(&tally->warnings, warning);
}

/* Counts everything again, in place, under the binaries' new numbers. */
static void renumber_binaries(struct tally *tally, const binary_index *numbers)
{
	struct recording *recording = tally->recording;
	vector_for_each(hit, &recording->hits)
		hit->site.binary = numbers[hit->site.binary];
	vector_for_each(caller, &recording->callers)
		caller->call.binary = numbers[caller->call.binary];
	hit_table_regroup(&tally->hits);

	size_t run_count = recording->branch_runs.count;
	recording->branch_runs.count = 0;
	map_deinit(&tally->branch_runs);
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
		uint64_t key = binary_identity_hash(&recording->binaries.items[i]);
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
	tally->recording->is_line_size_assumed |= !tally->recording->cache_line_size;
	tally_cache_line_size(tally, machine_line_size(MACHINE_UNKNOWN));
	vector_for_each(hit, &tally->recording->hits) {
		struct event *event = &tally->recording->events.items[hit->event];
		event->samples += hit->samples;
		event->period += hit->period;
	}
}
