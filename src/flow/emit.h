/* Writes what the flow has found as a function's facts. */
#pragma once

#include "flow/infer/inference.h"

/* Of the instructions in `facts`'s extent. Its `reason` says if they can have no types. */
void emit_facts(const struct inference *inference, struct type_table *types,
		struct function_facts *facts);
/* For a function that was not analysed: its accesses are unknown, for `cause`. */
void emit_unanalysed_facts(const struct code *code, enum unknown_cause cause,
			   struct function_facts *facts);
