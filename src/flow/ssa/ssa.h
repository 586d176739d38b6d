/*
 * SSA construction with value numbering: the term of every register and stack slot at every
 * instruction.
 *
 * A pass visits the blocks in reverse postorder. At a loop's header the back edges are not yet
 * known, so every storage gets a phi. A second pass leaves out the phis that proved trivial. Before
 * both, a pass over the registers alone finds the stack slots.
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

	VECTOR(storage_id) storages; /* those in use: the columns of the next three tables */
	VECTOR(struct term) exits;   /* a row a block */
	VECTOR(struct term) entries; /* a row for each block that does not just continue another */
	VECTOR(bool) is_trivial_phi; /* rows as in `entries` */
	VECTOR(uint32_t) entry_rows; /* by rank */
	VECTOR(uint32_t) first_defs; /* by rank, in the interpreter's defs */
	bool is_finding_slots; /* the pass makes no phis: it takes the first path into a block */
	bool is_cut_short;     /* some slots, or some jump tables, were over a limit */
};

void ssa_build(struct ssa *ssa, const struct code *code, const struct cfg *cfg);
/* Builds the CFG too. Its jump tables need values, so that may take several rounds. */
void ssa_build_with_cfg(struct ssa *ssa, const struct code *code, struct cfg *cfg);
/* Sets `is_live` where a value's type can matter to an access. Most phis and many loads are dead.
 */
void ssa_mark_live(struct ssa *ssa);
void ssa_deinit(struct ssa *ssa);
