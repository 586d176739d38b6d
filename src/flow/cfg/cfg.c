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

static void mark_leaders(const struct cfg *cfg, const struct code *code, bool *is_leader)
{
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
}

static void make_blocks(struct cfg *cfg, const struct code *code)
{
	AUTO_FREE bool *is_leader = ALLOCATE(bool, code_end(code) + 1);
	mark_leaders(cfg, code, is_leader);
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
		link_to(cfg, id,
			branch->other_target != branch->target ? branch->other_target : NOWHERE);
		link_to(cfg, id, branch->landing_pad);
		if (branch->landing_pad != NOWHERE)
			cfg->blocks.items[vector_last(&cfg->edges)->to].is_landing_pad = true;
	}
	vector_for_each(dispatch, &cfg->dispatches)
		add_dispatch_block(cfg, dispatch);
	cfg_order_blocks(cfg);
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

static bool may_resume_after(const struct code *code, position at)
{
	enum branch_kind kind = code->branches.items[at].kind;
	return code->idioms->resumes_after_traps &&
	       (kind == BRANCH_TRAP || kind == BRANCH_TAIL_CALL);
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
		if (block->first && is_reached[id - 1] && may_resume_after(code, block->first - 1))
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
	cfg_order_blocks(cfg);
	return true;
}
