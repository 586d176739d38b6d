/*
 * The passes, on the example of `return job->leaf->value` where only `job` has a location:
 *
 *	mov 0x10(%rdi),%rax
 *	mov 0x8(%rax),%rax
 *
 * code		decodes it, and finds each call's function.
 * graph	links the blocks; jump_tables adds the edges that need values to be known.
 * numbering	names the values: the entry's rdi is v1, v2 is loaded from v1 + 16, v3 from v2 + 8.
 * demand	marks the values that lead to an address; only those are given types.
 * variables	states what DWARF says: v1 points to struct job.
 * propagate	defines v2 by the member at 16, as a pointer to struct leaf. Had v2 been passed to a
 *		function that takes one, `uses` would have stated the same.
 * listing	asks `resolve` for the member that each access touches.
 */
#include "flow/flow.h"

#include "base/memory.h"
#include "flow/demand.h"
#include "flow/explain.h"
#include "flow/jump_tables.h"
#include "flow/listing.h"
#include "flow/propagate.h"

struct flow {
	struct procedure procedure;
	struct type_table *types;
};

struct flow *flow_create(const struct binary *binary, const struct arch *arch,
			 struct debug_reader *reader, struct type_table *types)
{
	struct flow *flow = ALLOCATE(struct flow, 1);
	flow->procedure.code = (struct code){ .binary = binary, .arch = arch, .reader = reader };
	flow->types = types;
	return flow;
}

void flow_destroy(struct flow *flow)
{
	if (!flow)
		return;
	struct procedure *procedure = &flow->procedure;
	code_deinit(&procedure->code);
	graph_deinit(&procedure->graph);
	numbering_deinit(&procedure->numbering);
	footprints_deinit(&procedure->footprints);
	claims_deinit(&procedure->claims);
	vector_deinit(&procedure->void_loads);
	free(procedure->progressions);
	free(flow);
}

/* False if the function is too large, or has no code. */
static bool run_passes(struct procedure *procedure, const struct symbol *function)
{
	if (!code_read(&procedure->code, function) || procedure->code.entry == NOWHERE)
		return false;
	jump_tables_complete(&procedure->code, &procedure->graph, &procedure->numbering);
	if (procedure->code.info.function) {
		demand_mark(&procedure->numbering);
		free(procedure->progressions);
		procedure->progressions = progressions_find(&procedure->numbering.values);
		footprints_find(&procedure->footprints, procedure);
		propagate(procedure);
	}
	return true;
}

void flow_analyse(struct flow *flow, const struct symbol *function, struct function_facts *facts)
{
	struct procedure *procedure = &flow->procedure;
	const struct code *code = &procedure->code;
	bool is_analysed = run_passes(procedure, function);
	AUTO_FREE char *name = symbol_demangle(function->name);
	bool is_stub = binary_region_at(code->binary, function->address) == REGION_PLT;
	*facts = (struct function_facts){
		.start = function->address,
		.size = function->size,
		.name = string_table_intern(&flow->types->strings, name),
		.reason = code->info.function || is_stub ? REASON_NONE : REASON_NO_DEBUGINFO,
	};
	if (is_analysed)
		listing_write(procedure, flow->types, facts);
	else
		listing_write_unanalysed(code, CAUSE_TOO_LARGE, facts);
}

void flow_explain(struct flow *flow, const struct symbol *function, uint64_t address,
		  struct text *explanation)
{
	struct procedure *procedure = &flow->procedure;
	if (!run_passes(procedure, function) || !procedure->code.info.function)
		return;
	position at = code_position_from(&procedure->code, address + 1);
	if (at)
		explain_access(procedure, at - 1, explanation);
}
