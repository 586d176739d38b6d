#include "flow/cfg/dominators.h"

static block_id common_dominator(const struct block *blocks, block_id left, block_id right)
{
	while (left != right) {
		if (blocks[left].rank > blocks[right].rank)
			left = blocks[left].dominator;
		else
			right = blocks[right].dominator;
	}
	return left;
}

/* One sweep of Cooper, Harvey and Kennedy's algorithm. The first sees only forward edges. */
static bool refine_dominators(struct cfg *cfg, bool is_first)
{
	struct block *blocks = cfg->blocks.items;
	bool has_changed = false;
	for (size_t rank = 1; rank < cfg->order.count; rank++) {
		struct block *block = &blocks[cfg->order.items[rank]];
		const block_id *from = &cfg->predecessors.items[block->first_predecessor];
		block_id dominator = UNREACHED;
		/* From the last, so that a chain of early exits to one label is climbed once. */
		for (uint32_t i = block->predecessor_count; i--;) {
			if (is_first && blocks[from[i]].rank >= rank)
				continue;
			dominator = dominator == UNREACHED
					    ? from[i]
					    : common_dominator(blocks, dominator, from[i]);
		}
		has_changed |= dominator != block->dominator;
		block->dominator = dominator;
	}
	return has_changed;
}

static void number_dominator_tree(struct cfg *cfg)
{
	struct block *blocks = cfg->blocks.items;
	/* At first `tree_end` is the size of a block's subtree, then where its next child goes. */
	for (size_t rank = cfg->order.count; rank-- > 1;) {
		struct block *block = &blocks[cfg->order.items[rank]];
		blocks[block->dominator].tree_end += ++block->tree_end;
	}
	blocks[ROOT_BLOCK].tree_end = 1;
	for (size_t rank = 1; rank < cfg->order.count; rank++) {
		struct block *block = &blocks[cfg->order.items[rank]];
		block->tree_first = blocks[block->dominator].tree_end;
		blocks[block->dominator].tree_end += block->tree_end;
		block->tree_end = block->tree_first + 1;
	}
}

void dominators_find(struct cfg *cfg)
{
	refine_dominators(cfg, true);
	while (cfg->has_loops && refine_dominators(cfg, false))
		continue;
	number_dominator_tree(cfg);
}
