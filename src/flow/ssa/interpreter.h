/* Runs instructions on terms in place of numbers. */
#pragma once

#include "flow/ssa/values.h"

/* A register, or REGISTER_COUNT plus the number of a tracked stack slot. */
typedef uint32_t storage_id;
enum { NO_STORAGE = UINT32_MAX };
/* Alone, since from GCC 13 on it would be unsigned beside that one. */
enum { SLOT_SIZE = 8 };

static inline bool storage_is_slot(const struct arch *arch, storage_id storage)
{
	(void)arch;
	return storage >= REGISTER_COUNT;
}

/* From `at` on, the holder has the term. */
struct def {
	struct term term;
	position at;
	storage_id storage;
};

/* What one instruction works on. */
struct operands {
	struct term address;
	struct term data[2]; /* what it loads, else stores: one value or a pair */
	struct term target;  /* of an indirect jump or call */
	struct term result;  /* of a call */
};

struct interpreter {
	const struct code *code;
	struct values *values;
	VECTOR(int64_t) slots;	   /* their distances from the CFA, ascending */
	VECTOR(struct term) state; /* by holder */
	VECTOR(struct def) defs;
	VECTOR(int64_t) exposed; /* the frame addresses that were put in a general register */
};

void interpreter_deinit(struct interpreter *interpreter);
void interpreter_execute(struct interpreter *interpreter, position at, struct operands *operands);
/* The holder of the slot at this distance from the CFA, or NO_HOLDER. */
storage_id interpreter_slot_at(const struct interpreter *interpreter, int64_t offset);
