#include "input/hit_table.h"

#include "base/memory.h"

/* A collision costs a mispredicted branch for each sample, so the slots are kept sparse. */
enum { FIRST_SLOTS = 1 << 15, SLOTS_PER_HIT = 4 };

static void clear_slots(struct hit_table *table, size_t count)
{
	free(table->slots);
	table->slots = ALLOCATE(uint32_t, count);
	table->slot_mask = count - 1;
}

void hit_table_init(struct hit_table *table, struct recording *recording, unsigned context_fields)
{
	*table = (struct hit_table){
		.recording = recording,
		.kept = { .comm = context_fields & CONTEXT_COMM ? UINT32_MAX : 0,
			  .pid = context_fields & CONTEXT_PID ? UINT32_MAX : 0,
			  .tid = context_fields & CONTEXT_TID ? UINT32_MAX : 0,
			  .cpu = context_fields & CONTEXT_CPU ? UINT32_MAX : 0 },
	};
	clear_slots(table, FIRST_SLOTS);
}

void hit_table_deinit(struct hit_table *table)
{
	free(TAKE(table->slots));
}

static inline bool is_same_hit(const struct hit *left, const struct hit *right)
{
	const struct context *one = &left->context, *other = &right->context;
	return left->site.position == right->site.position &&
	       left->site.binary == right->site.binary && left->event == right->event &&
	       left->is_exact == right->is_exact && one->data_source == other->data_source &&
	       one->comm == other->comm && one->pid == other->pid && one->tid == other->tid &&
	       one->cpu == other->cpu;
}

static inline uint32_t *slot_of(const struct hit_table *table, const struct hit *hit, size_t hash)
{
	for (;; hash++) {
		uint32_t *slot = &table->slots[hash & table->slot_mask];
		if (!*slot || is_same_hit(&table->recording->hits.items[*slot - 1], hit))
			return slot;
	}
}

static void make_room_for_batch(struct hit_table *table)
{
	struct recording *recording = table->recording;
	vector_reserve(&recording->hits, recording->hits.count + table->waiting);
	if (recording->hits.count * SLOTS_PER_HIT <= table->slot_mask)
		return;
	clear_slots(table, (table->slot_mask + 1) * 2);
	for (uint32_t i = 0; i < recording->hits.count; i++) {
		const struct hit *hit = &recording->hits.items[i];
		*slot_of(table, hit, hit_hash(hit)) = i + 1;
	}
}

void hit_table_flush(struct hit_table *table)
{
	struct recording *recording = table->recording;
	size_t count = table->waiting;
	make_room_for_batch(table);
	struct hit *hits = recording->hits.items;
	for (size_t i = 0; i < count; i++) {
		uint32_t slot = table->slots[table->hashes[i] & table->slot_mask];
		const struct hit *likely = &hits[slot ? slot - 1 : 0];
		__builtin_prefetch(likely);
		__builtin_prefetch(&likely->weight);
	}
	for (size_t i = 0; i < count; i++) {
		const struct hit *hit = &table->batch[i];
		uint32_t *slot = slot_of(table, hit, table->hashes[i]);
		if (!*slot) {
			hits[recording->hits.count++] = *hit;
			*slot = (uint32_t)recording->hits.count;
			continue;
		}
		hits[*slot - 1].samples += hit->samples;
		hits[*slot - 1].period += hit->period;
		hits[*slot - 1].weight += hit->weight;
	}
	table->waiting = 0;
}

/* In place, since a hit is written only after it has been read. */
void hit_table_regroup(struct hit_table *table)
{
	struct recording *recording = table->recording;
	size_t count = recording->hits.count;
	recording->hits.count = 0;
	clear_slots(table, table->slot_mask + 1);
	for (size_t i = 0; i < count; i++)
		hit_table_add(table, recording->hits.items[i]);
	hit_table_flush(table);
}
