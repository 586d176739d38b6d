/* Sums the samples that agree into one hit. Every sample passes through here. */
#pragma once

#include "base/map.h"
#include "input/common/samples.h"

struct hit_table {
	struct recording *recording;
	struct context kept; /* all ones in the fields that keep hits apart */
	struct map numbers;  /* in the recording's hits, plus one; by kind plus position */
	struct map callers;  /* to their numbers */
	struct map chains;   /* likewise, so that a known chain takes one look-up */
};

/* All of a hit but its position and sums. Samples come in long runs of one kind. */
struct hit_kind {
	struct hit model;
	uint64_t hash;
};

void hit_table_init(struct hit_table *table, struct recording *recording, unsigned context_fields);
/* Leaves the recording's hits alone. */
void hit_table_deinit(struct hit_table *table);
/* Sums the hits again after sites were changed, and drops the callers that no hit has. */
void hit_table_regroup(struct hit_table *table);

/* Takes over the hit's history. */
void hit_table_add(struct hit_table *table, const struct hit *hit);

/* Links the callers, which are innermost first, and gives the number of the first. */
caller_number hit_table_chain(struct hit_table *table, const struct caller *callers, size_t count);

struct hit_kind hit_table_kind_of(const struct hit_table *table, const struct hit *hit);

/* For a kind that has no caller yet. */
static inline struct hit_kind hit_kind_with_caller(struct hit_kind kind, caller_number caller)
{
	kind.model.caller = caller;
	kind.hash = caller ? map_mix(kind.hash, caller) : kind.hash;
	return kind;
}

size_t hit_table_add_empty(struct hit_table *table, const struct hit_kind *kind, uint64_t position);

/* The number, in the recording's hits, of the one to add to. */
static inline size_t hit_table_require(struct hit_table *table, const struct hit_kind *kind,
				       uint64_t position)
{
	uint64_t found = map_get(&table->numbers, kind->hash + position);
	return found ? found - 1 : hit_table_add_empty(table, kind, position);
}
