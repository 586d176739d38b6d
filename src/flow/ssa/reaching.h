/* What each register and slot holds, in the order of addresses: the order of DWARF's ranges. */
#pragma once

#include "flow/ssa/interpreter.h"

struct ssa;

struct reaching {
	const struct arch *arch;
	VECTOR(struct def) defs;     /* by holder, then by position */
	VECTOR(uint32_t) first_defs; /* by holder */
	struct term entry[REGISTER_COUNT];
	struct term body[REGISTER_COUNT]; /* the frame address that it mostly has, if any */
};

void reaching_build(struct reaching *reaching, const struct ssa *ssa);
void reaching_deinit(struct reaching *reaching);

/* The change that is in force before an instruction. Those after it lead up to history_end(). */
const struct def *reaching_def_at(const struct reaching *reaching, storage_id storage, position at);
const struct def *reaching_end(const struct reaching *reaching, storage_id storage);

static inline struct term reaching_term_at(const struct reaching *reaching, storage_id storage,
					   position at)
{
	return reaching_def_at(reaching, storage, at)->term;
}

/* Where a location that holds for a whole scope is in the frame; false if it is elsewhere. */
bool reaching_frame_address(const struct reaching *reaching, const struct location *location,
			    struct term *address);
