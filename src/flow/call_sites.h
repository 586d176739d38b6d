/* Where a function's calls lead, and what they pass. */
#pragma once

#include "flow/infer/inference.h"
#include "flow/ssa/arguments.h"

/*
 * Fills in the calls of `facts`, whose instructions are complete. It gives more values their
 * claims, so it comes after the accesses, which must not depend on it.
 */
void call_sites_emit(struct inference *inference, const struct arguments *arguments,
		     struct type_table *types, struct function_facts *facts);
