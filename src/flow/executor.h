/* Runs instructions on terms in place of numbers. */
#pragma once

#include "flow/values.h"

/* A register, or REGISTER_COUNT plus the number of a tracked stack slot. */
typedef uint32_t holder_id;
enum { NO_HOLDER = UINT32_MAX };
/* Alone, since from GCC 13 on it would be unsigned beside that one. */
enum { SLOT_SIZE = 8 };

/* From `at` on, the holder has the term. */
struct change {
	struct term term;
	position at;
	holder_id holder;
};

/* What one instruction works on. */
struct operands {
	struct term address;
	struct term data[2]; /* what it loads, else stores: one value or a pair */
	struct term target;  /* of an indirect jump or call */
	struct term result;  /* of a call */
};

struct executor {
	const struct code *code;
	struct values *values;
	VECTOR(int64_t) slots;	   /* their distances from the CFA, ascending */
	VECTOR(struct term) state; /* by holder */
	VECTOR(struct change) changes;
	VECTOR(int64_t) exposed; /* the frame addresses that were put in a general register */
};

void executor_deinit(struct executor *executor);
void executor_execute(struct executor *executor, position at, struct operands *operands);
/* The holder of the slot at this distance from the CFA, or NO_HOLDER. */
holder_id executor_slot_at(const struct executor *executor, int64_t offset);
