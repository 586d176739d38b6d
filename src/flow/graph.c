#include "flow/graph.h"

#include <string.h>

#include "base/memory.h"
#include "flow/graph_order.h"

static void dispatch_deinit(struct dispatch *dispatch)
{
	vector_deinit(&dispatch->jumps);
	vector_deinit(&dispatch->targets);
}

void graph_forget_dispatches(struct graph *graph)
{
	vector_for_each(dispatch, &graph->dispatches)
		dispatch_deinit(dispatch);
	graph->dispatches.count = 0;
}

void graph_deinit(struct graph *graph)
{
	graph_forget_dispatches(graph);
	vector_deinit(&graph->dispatches);
	vector_deinit(&graph->blocks);
	vector_deinit(&graph->block_of);
	vector_deinit(&graph->edges);
	vector_deinit(&graph->successors);
	vector_deinit(&graph->predecessors);
	vector_deinit(&graph->order);
}

static bool is_filler(const struct code *code, position at)
{
	const struct transfer *transfer = &code->transfers.items[at];
	return (code->instructions.items[at].is_padding && transfer->target == NOWHERE) ||
	       transfer->kind == TRANSFER_TRAP;
}

static void mark_leaders(const struct graph *graph, const struct code *code, bool *leads)
{
	leads[0] = leads[code->entry] = true;
	bool is_in_gap = false;
	for (position at = 0; at < code_end(code); at++) {
		const struct transfer *transfer = &code->transfers.items[at];
		if (is_in_gap && !is_filler(code, at))
			leads[at] = true;
		is_in_gap = !transfer->falls_through || (is_in_gap && is_filler(code, at));
		if (transfer->target != NOWHERE)
			leads[transfer->target] = leads[at + 1] = true;
		if (transfer->other_target != NOWHERE)
			leads[transfer->other_target] = true;
		if (transfer->landing_pad != NOWHERE)
			leads[transfer->landing_pad] = leads[at + 1] = true;
		if (!transfer->falls_through || transfer->kind == TRANSFER_COMPUTED)
			leads[at + 1] = true;
	}
	vector_for_each(dispatch, &graph->dispatches)
		vector_for_each(target, &dispatch->targets)
			leads[*target] = true;
}

static void make_blocks(struct graph *graph, const struct code *code)
{
	AUTO_FREE bool *leads = ALLOCATE(bool, code_end(code) + 1);
	mark_leaders(graph, code, leads);
	graph->blocks.count = graph->block_of.count = 0;
	vector_push(&graph->blocks, (struct block){ 0 });
	for (position at = 0; at < code_end(code); at++) {
		if (leads[at])
			vector_push(&graph->blocks, (struct block){ .first = at });
		vector_last(&graph->blocks)->end = at + 1;
		vector_push(&graph->block_of, (block_id)graph->blocks.count - 1);
	}
}

static void link_to(struct graph *graph, block_id from, position to)
{
	if (to != NOWHERE)
		vector_push(&graph->edges, (struct edge){ from, graph->block_of.items[to] });
}

static block_id add_hub(struct graph *graph, const struct dispatch *dispatch)
{
	block_id hub = (block_id)graph->blocks.count;
	vector_push(&graph->blocks, (struct block){ 0 });
	vector_for_each(jump, &dispatch->jumps)
		vector_push(&graph->edges, (struct edge){ graph->block_of.items[*jump], hub });
	vector_for_each(target, &dispatch->targets)
		link_to(graph, hub, *target);
	return hub;
}

void graph_build(struct graph *graph, const struct code *code)
{
	make_blocks(graph, code);
	graph->edges.count = 0;
	link_to(graph, OUTSIDE, code->entry);
	for (block_id id = OUTSIDE + 1; id < graph->blocks.count; id++) {
		position end = graph->blocks.items[id].end;
		const struct transfer *transfer = &code->transfers.items[end - 1];
		if (transfer->target != end || !transfer->falls_through)
			link_to(graph, id, transfer->target);
		link_to(graph, id, transfer->falls_through ? end : NOWHERE);
		link_to(graph, id,
			transfer->other_target != transfer->target ? transfer->other_target
								   : NOWHERE);
		link_to(graph, id, transfer->landing_pad);
		if (transfer->landing_pad != NOWHERE)
			graph->blocks.items[vector_last(&graph->edges)->to].is_landing_pad = true;
	}
	vector_for_each(dispatch, &graph->dispatches)
		add_hub(graph, dispatch);
	graph_order(graph);
}

static void mark_reached(const struct graph *graph, block_id start, bool *is_reached)
{
	AUTO_VECTOR(block_id) pending = { 0 };
	vector_push(&pending, start);
	while (pending.count) {
		block_id id = vector_pop(&pending);
		const struct block *block = &graph->blocks.items[id];
		for (uint32_t i = 0; !is_reached[id] && i < block->successor_count; i++)
			vector_push(&pending, graph->successors.items[block->first_successor + i]);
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
	enum transfer_kind kind = code->transfers.items[at].kind;
	return binary_is_kernel(code->binary) &&
	       (kind == TRANSFER_TRAP || kind == TRANSFER_TAIL_CALL);
}

bool graph_adopt_orphans(struct graph *graph, const struct code *code, struct dispatch *strays)
{
	AUTO_FREE bool *is_reached = ALLOCATE(bool, graph->blocks.count);
	vector_for_each(id, &graph->order)
		is_reached[*id] = true;
	size_t edge_count = graph->edges.count;
	for (block_id id = OUTSIDE + 1; id < graph->blocks.count; id++) {
		const struct block *block = &graph->blocks.items[id];
		if (is_reached[id] || is_all_filler(code, block))
			continue;
		if (block->first && is_reached[id - 1] && may_resume_after(code, block->first - 1))
			link_to(graph, id - 1, block->first);
		else if (strays->jumps.count)
			vector_push(&strays->targets, block->first);
		else
			link_to(graph, OUTSIDE, block->first);
		mark_reached(graph, id, is_reached);
	}
	if (strays->targets.count)
		add_hub(graph, strays);
	vector_push(&graph->dispatches, *strays);
	if (graph->edges.count == edge_count)
		return false;
	graph_order(graph);
	return true;
}
