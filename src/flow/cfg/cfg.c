#include "flow/cfg/cfg.h"

#include "base/memory.h"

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
	vector_deinit(&cfg->predecessors);
	vector_deinit(&cfg->order);
}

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

/* From the edges, finds the predecessors, the reverse postorder and the dominators. */
static void order_blocks(struct cfg *cfg)
{
	chain_edges(cfg);
	rank_blocks(cfg);
	list_predecessors(cfg);
	refine_dominators(cfg, true);
	while (cfg->has_loops && refine_dominators(cfg, false))
		continue;
	number_dominator_tree(cfg);
}

static void make_blocks(struct cfg *cfg, const struct code *code)
{
	AUTO_FREE bool *is_leader = ALLOCATE(bool, code_end(code) + 1);
	is_leader[0] = is_leader[code->entry] = true;
	for (position at = 0; at < code_end(code); at++) {
		const struct branch *branch = &code->branches.items[at];
		if (branch->target != NOWHERE)
			is_leader[branch->target] = is_leader[at + 1] = true;
		if (branch->other_target != NOWHERE)
			is_leader[branch->other_target] = true;
		if (branch->landing_pad != NOWHERE)
			is_leader[branch->landing_pad] = is_leader[at + 1] = true;
		if (!branch->falls_through || branch->kind == BRANCH_COMPUTED)
			is_leader[at + 1] = true;
	}
	vector_for_each(dispatch, &cfg->dispatches)
		vector_for_each(target, &dispatch->targets)
			is_leader[*target] = true;

	cfg->blocks.count = cfg->block_of.count = 0;
	vector_push(&cfg->blocks, (struct block){ 0 });
	for (position at = 0; at < code_end(code); at++) {
		if (is_leader[at])
			vector_push(&cfg->blocks, (struct block){ .first = at });
		vector_last(&cfg->blocks)->end = at + 1;
		vector_push(&cfg->block_of, (block_id)cfg->blocks.count - 1);
	}
}

static void link_to(struct cfg *cfg, block_id from, position to)
{
	if (to != NOWHERE)
		vector_push(&cfg->edges, (struct edge){ from, cfg->block_of.items[to], NO_EDGE });
}

static void add_dispatch_block(struct cfg *cfg, const struct dispatch *dispatch)
{
	block_id hub = (block_id)cfg->blocks.count;
	vector_push(&cfg->blocks, (struct block){ 0 });
	vector_for_each(jump, &dispatch->jumps)
		vector_push(&cfg->edges, (struct edge){ cfg->block_of.items[*jump], hub, NO_EDGE });
	vector_for_each(target, &dispatch->targets)
		link_to(cfg, hub, *target);
}

void cfg_build(struct cfg *cfg, const struct code *code)
{
	make_blocks(cfg, code);
	cfg->edges.count = 0;
	link_to(cfg, ROOT_BLOCK, code->entry);
	for (block_id id = ROOT_BLOCK + 1; id < cfg->blocks.count; id++) {
		position end = cfg->blocks.items[id].end;
		const struct branch *branch = &code->branches.items[end - 1];
		if (branch->target != end || !branch->falls_through)
			link_to(cfg, id, branch->target);
		link_to(cfg, id, branch->falls_through ? end : NOWHERE);
		if (branch->other_target != branch->target)
			link_to(cfg, id, branch->other_target);
		link_to(cfg, id, branch->landing_pad);
		if (branch->landing_pad != NOWHERE)
			cfg->blocks.items[vector_last(&cfg->edges)->to].is_landing_pad = true;
	}
	vector_for_each(dispatch, &cfg->dispatches)
		add_dispatch_block(cfg, dispatch);
	order_blocks(cfg);
}

static void mark_reached(const struct cfg *cfg, block_id start, bool *is_reached)
{
	AUTO_VECTOR(block_id) pending = { 0 };
	vector_push(&pending, start);
	while (pending.count) {
		block_id id = vector_pop(&pending);
		if (!is_reached[id])
			cfg_for_each_edge(edge, cfg, id)
				vector_push(&pending, cfg->edges.items[edge].to);
		is_reached[id] = true;
	}
}

static bool is_padding_or_traps(const struct code *code, const struct block *block)
{
	for (position at = block->first; at < block->end; at++)
		if (code->branches.items[at].kind != BRANCH_TRAP &&
		    (!code->instructions.items[at].is_padding ||
		     code->branches.items[at].target != NOWHERE))
			return false;
	return true;
}

bool cfg_link_unreached(struct cfg *cfg, const struct code *code, struct dispatch *unresolved)
{
	AUTO_FREE bool *is_reached = ALLOCATE(bool, cfg->blocks.count);
	vector_for_each(id, &cfg->order)
		is_reached[*id] = true;
	size_t edge_count = cfg->edges.count;
	for (block_id id = ROOT_BLOCK + 1; id < cfg->blocks.count; id++) {
		const struct block *block = &cfg->blocks.items[id];
		if (is_reached[id] || is_padding_or_traps(code, block))
			continue;
		enum branch_kind before =
			block->first ? code->branches.items[block->first - 1].kind : BRANCH_NONE;
		if (code->idioms->resumes_after_traps && is_reached[id - 1] &&
		    (before == BRANCH_TRAP || before == BRANCH_TAIL_CALL))
			link_to(cfg, id - 1, block->first);
		else if (unresolved->jumps.count)
			vector_push(&unresolved->targets, block->first);
		else
			link_to(cfg, ROOT_BLOCK, block->first);
		mark_reached(cfg, id, is_reached);
	}
	if (unresolved->targets.count)
		add_dispatch_block(cfg, unresolved);
	vector_push(&cfg->dispatches, *unresolved);
	if (cfg->edges.count == edge_count)
		return false;
	order_blocks(cfg);
	return true;
}
