/*
 * Evidence across calls, for a `void *` that its own function says nothing of: what all callers of
 * a static function pass, what a callee returns, and what a callee takes its parameter for.
 *
 * Only functions of the same unit are asked, since the types of two units do not last together.
 * They are analysed alone, without their own neighbours, so no answer depends on an earlier one.
 */
#pragma once

#include "flow/infer/inference.h"

struct direct_call {
	uint64_t callee, at;
};

struct neighbours {
	/* Runs the passes on another function. The result, or null, lasts until the next call. */
	struct inference *(*analyse)(void *context, const struct symbol *function);
	void *context;
	/* Those of the last unit that needed them, by callee. */
	VECTOR(struct direct_call) calls;
	uint64_t unit_of_calls;
};

/* After propagate(): adds what the neighbours show, as guesses, and works out what follows. */
void neighbours_consult(struct neighbours *neighbours, struct inference *inference,
			const struct symbol *function);
void neighbours_deinit(struct neighbours *neighbours);
