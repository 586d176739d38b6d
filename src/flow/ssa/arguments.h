/*
 * Which of the function's arguments a term points from. It needs no debug information.
 *
 * Each value is a sum of arguments, added or subtracted, and of other things. So in a copy loop,
 * `source - destination + aligned destination` comes from the source. Where several arguments are
 * added, the pointer is the one that the function also dereferences without the others.
 */
#pragma once

#include "flow/ssa/ssa.h"

/* A bit for each argument register. */
typedef uint8_t argument_set;

struct arguments {
	const struct ssa *ssa;
	struct summands *summands; /* by value */
	argument_set pointers;	   /* those that are dereferenced by themselves */
};

/* `arguments` is zeroed, or was used for another function. */
void arguments_find(struct arguments *arguments, const struct ssa *ssa);
void arguments_deinit(struct arguments *arguments);

/*
 * Takes the term for a pointer: an integer argument that is passed on as it is has an answer too.
 * An onward offset is never negative, and is 0 where the start is in doubt.
 */
struct argument_offset arguments_offset_of(const struct arguments *arguments, struct term term);
/* Of the instruction's memory operand. That of a string copy is its destination. */
struct argument_offset arguments_address_at(const struct arguments *arguments, position at);
/* What a string copy reads while it writes its memory operand. No other instruction has one. */
struct argument_offset arguments_source_at(const struct arguments *arguments, position at);
/*
 * The argument registers that still hold what they held at the entry. Another function that jumps
 * to this instruction passes those arguments, and no others.
 */
argument_set arguments_intact_at(const struct arguments *arguments, position at);
