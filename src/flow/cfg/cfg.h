/* The control-flow graph, its order and its dominators. */
#pragma once

#include "flow/cfg/code.h"

typedef uint32_t block_id;
/* ROOT_BLOCK precedes the function's entry, and any code with no known predecessor. */
enum { ROOT_BLOCK = 0, UNREACHED = UINT32_MAX };

/* A block with no instructions is ROOT_BLOCK, or belongs to a dispatch. */
struct block {
	position first, end;
	uint32_t first_successor, successor_count, first_predecessor, predecessor_count;
	uint32_t rank;		       /* in reverse postorder, or UNREACHED */
	block_id dominator;	       /* the immediate one */
	uint32_t tree_first, tree_end; /* its subtree, in preorder of the dominator tree */
	bool is_landing_pad;
};

/* The jumps that share a table go through one empty block: m + n edges, not m * n. */
struct dispatch {
	uint64_t table;
	VECTOR(position) jumps, targets;
};

struct edge {
	block_id from, to;
};

struct cfg {
	VECTOR(struct dispatch) dispatches;
	VECTOR(struct block) blocks; /* ROOT_BLOCK, the code by address, then dispatches */
	VECTOR(block_id) block_of;   /* by position */
	VECTOR(struct edge) edges;
	VECTOR(block_id) successors, predecessors; /* only reached blocks are predecessors */
	VECTOR(block_id) order;			   /* the reached blocks, by rank */
	bool has_loops;
};

void cfg_deinit(struct cfg *cfg);
void cfg_forget_dispatches(struct cfg *cfg);

/* From the edges, fills in the successors, the predecessors and the reverse postorder. */
void cfg_order_blocks(struct cfg *cfg);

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
