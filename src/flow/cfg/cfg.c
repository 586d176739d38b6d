#include "flow/cfg/cfg.h"

void cfg_forget_dispatches(struct cfg *cfg)
{
	vector_for_each(dispatch, &cfg->dispatches) {
		vector_deinit(&dispatch->jumps);
		vector_deinit(&dispatch->targets);
	}
	cfg->dispatches.count = 0;
}

void cfg_deinit(struct cfg *cfg)
{
	cfg_forget_dispatches(cfg);
	vector_deinit(&cfg->dispatches);
	vector_deinit(&cfg->blocks);
	vector_deinit(&cfg->block_of);
	vector_deinit(&cfg->edges);
	vector_deinit(&cfg->successors);
	vector_deinit(&cfg->predecessors);
	vector_deinit(&cfg->order);
}

static void list_successors(struct cfg *cfg)
{
	struct block *blocks = cfg->blocks.items;
	vector_for_each(block, &cfg->blocks)
		*block = (struct block){ .first = block->first,
					 .end = block->end,
					 .rank = UNREACHED,
					 .is_landing_pad = block->is_landing_pad };
	vector_for_each(edge, &cfg->edges)
		blocks[edge->from].first_successor++;
	uint32_t total = 0;
	vector_for_each(block, &cfg->blocks) {
		total += block->first_successor;
		block->first_successor = total - block->first_successor;
	}
	vector_reserve(&cfg->successors, total);
	vector_for_each(edge, &cfg->edges) {
		struct block *from = &blocks[edge->from];
		cfg->successors.items[from->first_successor + from->successor_count++] = edge->to;
	}
}

static void rank_blocks(struct cfg *cfg)
{
	struct visit {
		block_id id;
		uint32_t done;
	};
	struct block *blocks = cfg->blocks.items;
	AUTO_VECTOR(struct visit) path = { 0 };
	AUTO_VECTOR(block_id) finished = { 0 };
	vector_push(&path, (struct visit){ ROOT_BLOCK, 0 });
	while (path.count) {
		struct visit *visit = vector_last(&path);
		struct block *block = &blocks[visit->id];
		block->rank = 0;
		if (visit->done == block->successor_count) {
			vector_push(&finished, vector_pop(&path).id);
			continue;
		}
		block_id next = cfg->successors.items[block->first_successor + visit->done++];
		if (blocks[next].rank == UNREACHED)
			vector_push(&path, (struct visit){ next, 0 });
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
		const struct block *from = &blocks[*id];
		for (uint32_t i = 0; i < from->successor_count; i++) {
			struct block *to =
				&blocks[cfg->successors.items[from->first_successor + i]];
			cfg->predecessors.items[to->first_predecessor + to->predecessor_count++] =
				*id;
			cfg->has_loops |= to->rank <= from->rank;
		}
	}
}

void cfg_order_blocks(struct cfg *cfg)
{
	list_successors(cfg);
	rank_blocks(cfg);
	list_predecessors(cfg);
}
