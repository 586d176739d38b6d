/* Where a function's arguments and result are, by the convention of its own language. */
#pragma once

#include "abi/convention.h"

enum placement_kind {
	PLACED_NOWHERE,
	PLACED_IN_REGISTER, /* the register holds the word at `offset` in the value */
	PLACED_BY_ADDRESS,  /* the register points to the value */
	PLACED_ON_STACK,    /* a record is copied to `offset` from the CFA */
};

struct placement {
	enum placement_kind kind;
	register_id id;
	int64_t offset;
	struct source_type *type; /* of the whole value */
	const char *name;	  /* of a parameter, or null */
};

/* As many as Go has argument registers. C has half, which leaves room for records on the stack. */
enum { MAX_PLACEMENTS = 16 };

/*
 * Lists what is in general registers, and records on the stack. From the first argument whose
 * passing is in doubt, it lists only the registers that the function's definition names.
 */
size_t placement_of_arguments(const struct arch *arch, struct source_type *function,
			      struct placement placements[MAX_PLACEMENTS]);
/* What is in the convention's `integer_results.ids[number]`. */
struct placement placement_of_result(const struct arch *arch, struct source_type *function,
				     unsigned number);
/* At most how many bytes above the stack pointer a call fills with results; mostly 0. */
uint64_t placement_of_stack_results(const struct arch *arch, struct source_type *function);
