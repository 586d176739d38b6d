/* Reaching definitions of each register and slot, in address order like variables' ranges. */
#pragma once

#include "flow/ssa/interpreter.h"

typedef VECTOR(struct def) def_vector;

struct reaching {
	const struct arch *arch;
	VECTOR(struct def) defs;	   /* by storage, then by position */
	VECTOR(uint32_t) first_defs;	   /* by storage */
	struct term entry[REGISTER_COUNT]; /* each register's term at the function's entry */
	struct term body[REGISTER_COUNT];  /* its usual frame address, else as `entry` */
};

/* `defs` are in address order. Needs `entry`. */
void reaching_build(struct reaching *reaching, const struct code *code, const def_vector *defs,
		    size_t storage_count);
void reaching_deinit(struct reaching *reaching);

/* The def that reaches an instruction. The storage's later defs follow, up to reaching_end(). */
const struct def *reaching_def_at(const struct reaching *reaching, storage_id storage, position at);
const struct def *reaching_end(const struct reaching *reaching, storage_id storage);

static inline struct term reaching_term_at(const struct reaching *reaching, storage_id storage,
					   position at)
{
	return reaching_def_at(reaching, storage, at)->term;
}

/* The frame address of a location that is valid for a whole scope; false if it has none. */
bool reaching_frame_address(const struct reaching *reaching, const struct location *location,
			    struct term *address);
