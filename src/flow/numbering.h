/*
 * Gives every register and stack slot its term at every instruction.
 *
 * A pass visits each block once, after its forward predecessors. At a loop's head it cannot yet see
 * what comes around, so it merges every holder. The merges that turn out to change nothing are left
 * out of a second pass. Before all that, a survey shows where the stack slots are.
 */
#pragma once

#include "flow/graph.h"
#include "flow/history.h"

struct numbering {
	const struct graph *graph;
	struct values values;
	struct executor executor;
	struct history history;
	VECTOR(struct operands) operands; /* by position */

	VECTOR(holder_id) holders;   /* those that change: the columns of the next three tables */
	VECTOR(struct term) entries; /* a row a block */
	VECTOR(struct term) exits;
	VECTOR(bool) is_loop_invariant;
	bool is_survey; /* the pass only looks for slots, and takes the first path into each block
			 */
	bool is_cut_short;		/* some slots, or some jump tables, were over a limit */
	VECTOR(uint32_t) first_changes; /* by rank, in the executor's changes */
};

void numbering_run(struct numbering *numbering, const struct code *code, const struct graph *graph);
void numbering_deinit(struct numbering *numbering);

static inline size_t numbering_row(const struct numbering *numbering, const struct block *block)
{
	return (size_t)block->rank * numbering->holders.count;
}
