/* Sums the samples that agree into one hit. Every sample passes through here. */
#pragma once

#include "input/recording.h"

/* Samples are added in batches, so that the cache misses of their look-ups overlap. */
enum { HIT_BATCH = 32 };

struct hit_table {
	struct recording *recording;
	struct context kept; /* all ones in the fields that keep hits apart */
	uint32_t *slots;     /* open addressing: an index in the recording's hits plus one, or 0 */
	size_t slot_mask;
	size_t waiting;
	struct hit batch[HIT_BATCH];
	uint32_t hashes[HIT_BATCH];
};

void hit_table_init(struct hit_table *table, struct recording *recording, unsigned context_fields);
/* Leaves the recording's hits alone. */
void hit_table_deinit(struct hit_table *table);
/* After this, the recording's hits hold all that was added. */
void hit_table_flush(struct hit_table *table);
/* Sums the hits again, after their sites were changed. */
void hit_table_regroup(struct hit_table *table);

/* A few independent multiplications: a call to a hash library would cost more than the rest. */
static inline uint32_t hit_hash(const struct hit *hit)
{
	const struct context *context = &hit->context;
	uint64_t hash = hit->site.position +
			((uint64_t)hit->site.binary << 32 | hit->event) * 0xc2b2ae3d27d4eb4f +
			((uint64_t)context->comm << 32 | context->tid) * 0x165667b19e3779f9 +
			((uint64_t)context->pid << 32 | context->cpu) * 0xd6e8feb86659fd93 +
			context->data_source * 0xff51afd7ed558ccd;
	return (uint32_t)(((hash ^ (hash >> 32)) * 0x9e3779b97f4a7c15) >> 32);
}

static inline void hit_table_add(struct hit_table *table, struct hit hit)
{
	hit.context.comm &= table->kept.comm;
	hit.context.pid &= table->kept.pid;
	hit.context.tid &= table->kept.tid;
	hit.context.cpu &= table->kept.cpu;
	uint32_t hash = hit_hash(&hit);
	size_t at = table->waiting++;
	__builtin_prefetch(&table->slots[hash & table->slot_mask]);
	table->batch[at] = hit;
	table->hashes[at] = hash;
	if (at == HIT_BATCH - 1)
		hit_table_flush(table);
}
