/* Writes what the flow has found as a function's facts. */
#pragma once

#include "flow/idioms/idioms.h"
#include "flow/infer/inference.h"
#include "flow/ssa/arguments.h"

/* Fills in the instructions of `facts`, whose start, size and reason are set. */
void emit_facts(const struct inference *inference, const struct arguments *arguments,
		const struct idioms *idioms, struct type_table *types,
		struct function_facts *facts);
/* For a function that is too large to analyse: its accesses are all unknown. */
void emit_unanalysed_facts(const struct code *code, struct function_facts *facts);
