#include "flow/cfg/cfg.h"

#include <string.h>

#include "base/memory.h"
#include "flow/cfg/dominators.h"

static void dispatch_deinit(struct dispatch *dispatch)
{
	vector_deinit(&dispatch->jumps);
	vector_deinit(&dispatch->targets);
}

void cfg_forget_dispatches(struct cfg *cfg)
{
	vector_for_each(dispatch, &cfg->dispatches)
		dispatch_deinit(dispatch);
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

static bool is_filler(const struct code *code, position at)
{
	const struct branch *branch = &code->branches.items[at];
	return (code->instructions.items[at].is_padding && branch->target == NOWHERE) ||
	       branch->kind == BRANCH_TRAP;
}

static void mark_leaders(const struct cfg *cfg, const struct code *code, bool *leads)
{
	leads[0] = leads[code->entry] = true;
	bool is_in_gap = false;
	for (position at = 0; at < code_end(code); at++) {
		const struct branch *branch = &code->branches.items[at];
		if (is_in_gap && !is_filler(code, at))
			leads[at] = true;
		is_in_gap = !branch->falls_through || (is_in_gap && is_filler(code, at));
		if (branch->target != NOWHERE)
			leads[branch->target] = leads[at + 1] = true;
		if (branch->other_target != NOWHERE)
			leads[branch->other_target] = true;
		if (branch->landing_pad != NOWHERE)
			leads[branch->landing_pad] = leads[at + 1] = true;
		if (!branch->falls_through || branch->kind == BRANCH_COMPUTED)
			leads[at + 1] = true;
	}
	vector_for_each(dispatch, &cfg->dispatches)
		vector_for_each(target, &dispatch->targets)
			leads[*target] = true;
}

static void make_blocks(struct cfg *cfg, const struct code *code)
{
	AUTO_FREE bool *leads = ALLOCATE(bool, code_end(code) + 1);
	mark_leaders(cfg, code, leads);
	cfg->blocks.count = cfg->block_of.count = 0;
	vector_push(&cfg->blocks, (struct block){ 0 });
	for (position at = 0; at < code_end(code); at++) {
		if (leads[at])
			vector_push(&cfg->blocks, (struct block){ .first = at });
		vector_last(&cfg->blocks)->end = at + 1;
		vector_push(&cfg->block_of, (block_id)cfg->blocks.count - 1);
	}
}

static void link_to(struct cfg *cfg, block_id from, position to)
{
	if (to != NOWHERE)
		vector_push(&cfg->edges, (struct edge){ from, cfg->block_of.items[to] });
}

static block_id add_hub(struct cfg *cfg, const struct dispatch *dispatch)
{
	block_id hub = (block_id)cfg->blocks.count;
	vector_push(&cfg->blocks, (struct block){ 0 });
	vector_for_each(jump, &dispatch->jumps)
		vector_push(&cfg->edges, (struct edge){ cfg->block_of.items[*jump], hub });
	vector_for_each(target, &dispatch->targets)
		link_to(cfg, hub, *target);
	return hub;
}

void cfg_build(struct cfg *cfg, const struct code *code)
{
	make_blocks(cfg, code);
	cfg->edges.count = 0;
	link_to(cfg, OUTSIDE, code->entry);
	for (block_id id = OUTSIDE + 1; id < cfg->blocks.count; id++) {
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
		add_hub(cfg, dispatch);
	dominators_find(cfg);
}

static void mark_reached(const struct cfg *cfg, block_id start, bool *is_reached)
{
	AUTO_VECTOR(block_id) pending = { 0 };
	vector_push(&pending, start);
	while (pending.count) {
		block_id id = vector_pop(&pending);
		const struct block *block = &cfg->blocks.items[id];
		for (uint32_t i = 0; !is_reached[id] && i < block->successor_count; i++)
			vector_push(&pending, cfg->successors.items[block->first_successor + i]);
		is_reached[id] = true;
	}
}

static bool is_all_filler(const struct code *code, const struct block *block)
{
	for (position at = block->first; at < block->end; at++)
		if (!is_filler(code, at))
			return false;
	return true;
}

/* The kernel goes on after a warning's trap, and after a jump that it patches out at boot. */
static bool may_resume_after(const struct code *code, position at)
{
	enum branch_kind kind = code->branches.items[at].kind;
	return binary_is_kernel(code->binary) && (kind == BRANCH_TRAP || kind == BRANCH_TAIL_CALL);
}

bool cfg_adopt_orphans(struct cfg *cfg, const struct code *code, struct dispatch *strays)
{
	AUTO_FREE bool *is_reached = ALLOCATE(bool, cfg->blocks.count);
	vector_for_each(id, &cfg->order)
		is_reached[*id] = true;
	size_t edge_count = cfg->edges.count;
	for (block_id id = OUTSIDE + 1; id < cfg->blocks.count; id++) {
		const struct block *block = &cfg->blocks.items[id];
		if (is_reached[id] || is_all_filler(code, block))
			continue;
		if (block->first && is_reached[id - 1] && may_resume_after(code, block->first - 1))
			link_to(cfg, id - 1, block->first);
		else if (strays->jumps.count)
			vector_push(&strays->targets, block->first);
		else
			link_to(cfg, OUTSIDE, block->first);
		mark_reached(cfg, id, is_reached);
	}
	if (strays->targets.count)
		add_hub(cfg, strays);
	vector_push(&cfg->dispatches, *strays);
	if (cfg->edges.count == edge_count)
		return false;
	dominators_find(cfg);
	return true;
}
