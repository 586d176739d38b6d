/* Which general registers a call's arguments and results are in. */
#pragma once

#include "flow/infer/claims.h"

struct passing {
	struct claim claim;
	register_id id;	      /* NO_REGISTER for a record that is copied to the stack */
	int64_t frame_offset; /* there, from the CFA */
};

enum { MAX_PASSINGS = 16 };

/* From the first argument whose passing is in doubt, only the function's definition is believed. */
size_t convention_arguments(const struct arch *arch, struct source_type *function,
			    struct passing passings[MAX_PASSINGS]);
/* What the result register of this number holds. */
struct claim convention_result(const struct arch *arch, struct source_type *function,
			       const char *name, unsigned number);
