/*
 * Go's closures that lie in the frame of the function that calls them, as that of a `defer` does.
 * A closure is the address of its code, and then what it captured.
 */
#pragma once

#include "flow/ssa/ssa.h"

/* A closure's first captured word counts as an argument, in place of one that few calls have. */
enum { CAPTURED_ARGUMENT = MAX_ARGUMENTS - 1 };

static inline size_t closures_count_arguments(const struct convention *convention)
{
	return MIN(convention->integer_arguments.count,
		   convention->has_closures ? CAPTURED_ARGUMENT : MAX_ARGUMENTS);
}

struct frame_store {
	struct term term;
	position at;
};

struct closure {
	uint64_t code;
	struct frame_store captured; /* its first word; the term is UNDEFINED if unknown */
};

/* A closure's address escapes, so SSA does not follow its words. But each is set only once. */
struct closure_finder {
	const struct ssa *ssa;
	VECTOR(struct frame_store) stores; /* of anything but zero; found on need */
	struct map numbers;		   /* from a frame offset to its store's index, plus one */
	bool has_stores;
};

/* Whether the indirect call at that position is of such a closure. */
bool closure_finder_find(struct closure_finder *finder, position call, struct closure *closure);
void closure_finder_deinit(struct closure_finder *finder);
/* Whether the load is of the first word that the function's own closure captured. */
bool closures_is_captured(const struct ssa *ssa, const struct value *load);
