/* Symbolic execution of one instruction: registers and stack slots hold terms. */
#pragma once

#include "flow/ssa/values.h"

/* A register, or the architecture's register count plus the number of a tracked stack slot. */
typedef uint32_t storage_id;
enum { NO_STORAGE = UINT32_MAX };
/* In an enum of its own: from GCC 13 on, it would be unsigned beside NO_STORAGE. */
enum { SLOT_SIZE = 8 };

static inline bool storage_is_slot(const struct arch *arch, storage_id storage)
{
	return storage >= arch->register_count;
}

static inline storage_id storage_of_slot(const struct arch *arch, size_t number)
{
	return (storage_id)(arch->register_count + number);
}

/* From `at` on, the storage holds the term. */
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
	VECTOR(int64_t) slots;	   /* their offsets from the CFA, ascending */
	VECTOR(struct term) state; /* by storage */
	struct term temporaries[REGISTER_COUNT - FIRST_TEMPORARY];
	VECTOR(struct def) defs;
	VECTOR(int64_t) escaped; /* the frame offsets whose address is taken */
};

void interpreter_deinit(struct interpreter *interpreter);
void interpreter_execute(struct interpreter *interpreter, position at, struct operands *operands);
/* The slot at this offset from the CFA, or NO_STORAGE. */
storage_id interpreter_slot_at(const struct interpreter *interpreter, int64_t offset);
