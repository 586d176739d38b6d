/* The control-flow graph, its order and its dominators. */
#pragma once

#include "flow/cfg/code.h"

typedef uint32_t block_id;
/* Control comes from here to the function's entry, and to code that nothing is known to reach. */
enum { OUTSIDE = 0, UNREACHED = UINT32_MAX };

/* A block with no instructions is OUTSIDE, or the hub of a dispatch. */
struct block {
	position first, end;
	uint32_t first_successor, successor_count, first_predecessor, predecessor_count;
	uint32_t rank; /* in reverse postorder, or UNREACHED */
	block_id dominator;
	uint32_t tree_first, tree_end; /* it dominates the blocks whose tree_first is in between */
	bool is_landing_pad;
};

/* The jumps that share a table go through one hub, so that the edges stay few. */
struct dispatch {
	uint64_t table;
	VECTOR(position) jumps, targets;
};

struct edge {
	block_id from, to;
};

struct cfg {
	VECTOR(struct dispatch) dispatches;
	VECTOR(struct block) blocks; /* OUTSIDE, the code in the order of addresses, then hubs */
	VECTOR(block_id) block_of;   /* by position */
	VECTOR(struct edge) edges;
	VECTOR(block_id) successors, predecessors; /* the latter are all reached */
	VECTOR(block_id) order;			   /* those that are reached, by rank */
	bool has_loops;
};

void cfg_deinit(struct cfg *cfg);
void cfg_forget_dispatches(struct cfg *cfg);

/* Builds the graph anew from the code and the dispatches. */
void cfg_build(struct cfg *cfg, const struct code *code);
/*
 * Links the code that is still not reached: after the trap that it follows, else from the jumps of
 * `strays`, else from OUTSIDE. It takes `strays` over. False if there was no such code.
 */
bool cfg_adopt_orphans(struct cfg *cfg, const struct code *code, struct dispatch *strays);

static inline const struct block *cfg_block_at(const struct cfg *cfg, position at)
{
	return &cfg->blocks.items[cfg->block_of.items[at]];
}

static inline bool cfg_reaches(const struct cfg *cfg, position at)
{
	return cfg_block_at(cfg, at)->rank != UNREACHED;
}

/* Whether every path to `later` passes `earlier`. */
static inline bool cfg_dominates(const struct cfg *cfg, position earlier, position later)
{
	const struct block *above = cfg_block_at(cfg, earlier);
	const struct block *below = cfg_block_at(cfg, later);
	if (above == below)
		return earlier <= later;
	return above->tree_first < below->tree_first && below->tree_first < above->tree_end;
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define cfg_for_each_predecessor(from, cfg, block)                                          \
	for (const block_id *from = (cfg)->predecessors.items + (block)->first_predecessor, \
			    *from##_end = (from) + (block)->predecessor_count;              \
	     (from) < from##_end; (from)++)
/* NOLINTEND(bugprone-macro-parentheses) */
