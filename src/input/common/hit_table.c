#include "input/common/hit_table.h"

#include "base/memory.h"
#include "input/common/history.h"

/* A collision costs a mispredicted branch for each sample, so the map starts out sparse. */
enum { FIRST_ROOM = 1 << 13 };

void hit_table_init(struct hit_table *table, struct recording *recording, unsigned context_fields)
{
	*table = (struct hit_table){
		.recording = recording,
		.kept = { .comm = context_fields & CONTEXT_COMM ? UINT32_MAX : 0,
			  .pid = context_fields & CONTEXT_PID ? UINT32_MAX : 0,
			  .tid = context_fields & CONTEXT_TID ? UINT32_MAX : 0,
			  .cpu = context_fields & CONTEXT_CPU ? UINT32_MAX : 0,
			  .cgroup = context_fields & CONTEXT_CGROUP ? UINT32_MAX : 0 },
	};
	map_reserve(&table->numbers, FIRST_ROOM);
}

void hit_table_deinit(struct hit_table *table)
{
	map_deinit(&table->numbers);
	map_deinit(&table->callers);
	map_deinit(&table->chains);
}

static caller_number require_caller(struct hit_table *table, const struct caller *caller)
{
	uint64_t key = map_mix(map_mix((uint64_t)caller->outer << 32 | caller->call.binary,
				       caller->may_skip_frame),
			       caller->call.position);
	uint64_t number = map_get(&table->callers, key);
	if (!number) {
		vector_push(&table->recording->callers, *caller);
		number = table->recording->callers.count;
		map_put(&table->callers, key, number);
	}
	return (caller_number)number;
}

caller_number hit_table_chain(struct hit_table *table, const struct caller *callers, size_t count)
{
	uint64_t key = 0;
	for (size_t i = 0; i < count; i++)
		key += map_mix((uint64_t)callers[i].call.binary << 32 | i << 1 |
				       callers[i].may_skip_frame,
			       callers[i].call.position);
	caller_number number = (caller_number)map_get(&table->chains, key);
	if (number || !count)
		return number;
	for (size_t i = count; i--;) {
		struct caller caller = callers[i];
		caller.outer = number;
		number = require_caller(table, &caller);
	}
	map_put(&table->chains, key, number);
	return number;
}

struct hit_kind hit_table_kind_of(const struct hit_table *table, const struct hit *hit)
{
	const struct context context = {
		hit->context.data_source,	    hit->context.comm & table->kept.comm,
		hit->context.pid & table->kept.pid, hit->context.tid & table->kept.tid,
		hit->context.cpu & table->kept.cpu, hit->context.cgroup & table->kept.cgroup
	};
	uint64_t hash = map_mix((uint64_t)hit->site.binary << 32 | (uint64_t)hit->event << 1 |
					hit->is_exact,
				context.data_source);
	hash = map_mix(hash + context.cgroup, (uint64_t)context.comm << 32 | context.cpu);
	const struct hit_kind kind = {
		.model = { .site.binary = hit->site.binary,
			   .context = context,
			   .event = hit->event,
			   .is_exact = hit->is_exact },
		.hash = map_mix(hash, (uint64_t)context.pid << 32 | context.tid),
	};
	return hit_kind_with_caller(kind, hit->caller);
}

size_t hit_table_add_empty(struct hit_table *table, const struct hit_kind *kind, uint64_t position)
{
	struct recording *recording = table->recording;
	vector_push(&recording->hits, kind->model);
	vector_last(&recording->hits)->site.position = position;
	map_put(&table->numbers, kind->hash + position, recording->hits.count);
	return recording->hits.count - 1;
}

void hit_table_add(struct hit_table *table, const struct hit *hit)
{
	const struct hit_kind kind = hit_table_kind_of(table, hit);
	size_t number = hit_table_require(table, &kind, hit->site.position);
	struct hit *sums = &table->recording->hits.items[number];
	sums->samples += hit->samples;
	sums->period += hit->period;
	sums->weight += hit->weight;
	history_merge(sums, hit->history);
}

/* In place and in one pass, since a caller comes after its own caller. */
static void regroup_callers(struct hit_table *table)
{
	struct recording *recording = table->recording;
	size_t count = recording->callers.count;
	AUTO_FREE bool *is_used = ALLOCATE(bool, count + 1);
	vector_for_each(hit, &recording->hits)
		for (caller_number at = hit->caller; at;
		     at = recording_caller(recording, at)->outer)
			is_used[at] = true;
	AUTO_FREE caller_number *numbers = ALLOCATE(caller_number, count + 1);
	recording->callers.count = 0;
	map_deinit(&table->callers);
	map_deinit(&table->chains);
	for (size_t number = 1; number <= count; number++) {
		struct caller caller = recording->callers.items[number - 1];
		caller.outer = numbers[caller.outer];
		if (is_used[number])
			numbers[number] = require_caller(table, &caller);
	}
	vector_for_each(hit, &recording->hits)
		hit->caller = numbers[hit->caller];
}

/* In place, since a hit is written only after it has been read. */
void hit_table_regroup(struct hit_table *table)
{
	struct recording *recording = table->recording;
	regroup_callers(table);
	size_t count = recording->hits.count;
	recording->hits.count = 0;
	map_deinit(&table->numbers);
	for (size_t i = 0; i < count; i++) {
		const struct hit hit = recording->hits.items[i];
		hit_table_add(table, &hit);
	}
}
