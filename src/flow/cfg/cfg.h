/* The control-flow graph, its order and its dominators. */
#pragma once

#include "flow/cfg/code.h"

typedef uint32_t block_id, edge_id;
/* ROOT_BLOCK precedes the function's entry, and any code with no known predecessor. */
enum { ROOT_BLOCK = 0, UNREACHED = UINT32_MAX, NO_EDGE = UINT32_MAX };

/* A block with no instructions is ROOT_BLOCK, or belongs to a dispatch. */
struct block {
	position first, end;
	edge_id first_edge;
	uint32_t first_predecessor, predecessor_count;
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
	edge_id next; /* out of the same block */
};

struct cfg {
	VECTOR(struct dispatch) dispatches;
	VECTOR(struct block) blocks; /* ROOT_BLOCK, the code by address, then dispatches */
	VECTOR(block_id) block_of;   /* by position */
	VECTOR(struct edge) edges;
	VECTOR(block_id) predecessors; /* only reached blocks are predecessors */
	VECTOR(block_id) order;	       /* the reached blocks, by rank */
	bool has_loops;
};

void cfg_deinit(struct cfg *cfg);
void cfg_forget_dispatches(struct cfg *cfg);

/* Builds the CFG anew from the code and the CFG's dispatches. */
void cfg_build(struct cfg *cfg, const struct code *code);
/*
 * Gives each unreached block a predecessor: a trap that may resume there, else the jumps of
 * `unresolved`, else ROOT_BLOCK. The CFG takes over `unresolved`. False if all were reached.
 */
bool cfg_link_unreached(struct cfg *cfg, const struct code *code, struct dispatch *unresolved);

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
#define cfg_for_each_edge(edge, cfg, from)                                           \
	for (edge_id edge = (cfg)->blocks.items[from].first_edge; (edge) != NO_EDGE; \
	     (edge) = (cfg)->edges.items[edge].next)
/* NOLINTEND(bugprone-macro-parentheses) */
