/* Orders the blocks of a CFG, and builds its dominator tree. */
#include "flow/cfg/cfg.h"

static void chain_edges(struct cfg *cfg)
{
	struct block *blocks = cfg->blocks.items;
	vector_for_each(block, &cfg->blocks)
		*block = (struct block){ .first = block->first,
					 .end = block->end,
					 .first_edge = NO_EDGE,
					 .rank = UNREACHED,
					 .is_landing_pad = block->is_landing_pad };
	for (edge_id id = (edge_id)cfg->edges.count; id--;) {
		struct edge *edge = &cfg->edges.items[id];
		edge->next = blocks[edge->from].first_edge;
		blocks[edge->from].first_edge = id;
	}
}

static void rank_blocks(struct cfg *cfg)
{
	struct block *blocks = cfg->blocks.items;
	AUTO_VECTOR(struct edge) path = { 0 }; /* `next` is the edge to try next out of `to` */
	AUTO_VECTOR(block_id) finished = { 0 };
	vector_push(&path,
		    (struct edge){ .to = ROOT_BLOCK, .next = blocks[ROOT_BLOCK].first_edge });
	while (path.count) {
		struct edge *visit = vector_last(&path);
		blocks[visit->to].rank = 0;
		if (visit->next == NO_EDGE) {
			vector_push(&finished, vector_pop(&path).to);
			continue;
		}
		struct edge edge = cfg->edges.items[visit->next];
		visit->next = edge.next;
		edge.next = blocks[edge.to].first_edge;
		if (blocks[edge.to].rank == UNREACHED)
			vector_push(&path, edge);
	}
	cfg->order.count = 0;
	while (finished.count) {
		block_id id = vector_pop(&finished);
		blocks[id].rank = (uint32_t)cfg->order.count;
		vector_push(&cfg->order, id);
	}
}

/* Each list is in the order of ranks, so it starts with a forward edge. */
static void list_predecessors(struct cfg *cfg)
{
	struct block *blocks = cfg->blocks.items;
	vector_for_each(edge, &cfg->edges)
		blocks[edge->to].first_predecessor++;
	uint32_t total = 0;
	vector_for_each(block, &cfg->blocks) {
		total += block->first_predecessor;
		block->first_predecessor = total - block->first_predecessor;
	}
	vector_reserve(&cfg->predecessors, total + 1);
	cfg->has_loops = false;
	vector_for_each(id, &cfg->order) {
		cfg_for_each_edge(edge, cfg, *id)
		{
			struct block *to = &blocks[cfg->edges.items[edge].to];
			cfg->predecessors.items[to->first_predecessor + to->predecessor_count++] =
				*id;
			cfg->has_loops |= to->rank <= blocks[*id].rank;
		}
	}
}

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

void cfg_order_blocks(struct cfg *cfg)
{
	chain_edges(cfg);
	rank_blocks(cfg);
	list_predecessors(cfg);
	refine_dominators(cfg, true);
	while (cfg->has_loops && refine_dominators(cfg, false))
		continue;
	number_dominator_tree(cfg);
}
