/* Writes what the flow has found as a function's facts. */
#pragma once

#include "flow/idioms/idioms.h"
#include "flow/infer/inference.h"

/* Fills in the instructions of `facts`, whose start, size and reason are set. */
void emit_facts(const struct inference *inference, const struct idioms *idioms,
		struct type_table *types, struct function_facts *facts);
/* For a function that was not analysed: its accesses are unknown, for `cause`. */
void emit_unanalysed_facts(const struct code *code, enum unknown_cause cause,
			   struct function_facts *facts);
