/*
 * Gives every register and stack slot its term at every instruction.
 *
 * A pass visits each block once, after its forward predecessors. At a loop's head it cannot yet see
 * what comes around, so it merges every holder. The merges that turn out to change nothing are left
 * out of a second pass. Before all that, a survey shows where the stack slots are.
 */
#pragma once

#include "flow/cfg/cfg.h"
#include "flow/ssa/reaching.h"

struct ssa {
	const struct cfg *cfg;
	struct values values;
	struct interpreter interpreter;
	struct reaching reaching;
	VECTOR(struct operands) operands; /* by position */

	VECTOR(storage_id) storages; /* those that change: the columns of the next three tables */
	VECTOR(struct term) entries; /* a row a block */
	VECTOR(struct term) exits;
	VECTOR(bool) is_trivial_phi;
	bool is_survey; /* the pass only looks for slots, and takes the first path into each block
			 */
	bool is_cut_short;	     /* some slots, or some jump tables, were over a limit */
	VECTOR(uint32_t) first_defs; /* by rank, in the executor's changes */
};

void ssa_build(struct ssa *ssa, const struct code *code, const struct cfg *cfg);
void ssa_deinit(struct ssa *ssa);

static inline size_t ssa_row(const struct ssa *ssa, const struct block *block)
{
	return (size_t)block->rank * ssa->storages.count;
}
