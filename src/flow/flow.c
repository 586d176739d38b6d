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
#include "flow/cfg/branches.h"
#include "flow/emit.h"
#include "flow/idioms/idioms.h"
#include "flow/infer/propagate.h"
#include "flow/resolve/contents.h"
#include "flow/resolve/explain.h"
#include "flow/resolve/footprint.h"
#include "flow/ssa/jump_tables.h"
#include "flow/ssa/live.h"

struct flow {
	struct inference inference;
	struct idioms idioms;
	struct type_table *types;
};

struct flow *flow_create(const struct binary *binary, const struct arch *arch,
			 struct type_provider *provider, struct type_table *types)
{
	struct flow *flow = ALLOCATE(struct flow, 1);
	flow->inference.code = (struct code){ .binary = binary, .arch = arch, .reader = provider };
	flow->inference.resolver = &contents_resolver;
	flow->inference.idioms = &flow->idioms.types;
	flow->types = types;
	return flow;
}

void flow_destroy(struct flow *flow)
{
	if (!flow)
		return;
	struct inference *inference = &flow->inference;
	code_deinit(&inference->code);
	cfg_deinit(&inference->cfg);
	ssa_deinit(&inference->ssa);
	footprints_deinit(&inference->footprints);
	claims_deinit(&inference->claims);
	vector_deinit(&inference->void_loads);
	free(inference->index_ranges);
	free(flow);
}

static struct idioms idioms_for(const struct code *code)
{
	struct idioms idioms = { 0 };
	if (binary_is_kernel(code->binary))
		idioms_add_linux(&idioms);
	else
		idioms_add_glibc(&idioms);
	/* With link-time optimisation, a C function can have C++ inlined into it. */
	if (code->info.language == LANGUAGE_RUST)
		idioms_add_rust(&idioms);
	else
		idioms_add_cxx(&idioms);
	return idioms;
}

/* False if the function is too large, or has no code. */
static bool run_passes(struct flow *flow, const struct symbol *function)
{
	struct inference *inference = &flow->inference;
	if (!code_read(&inference->code, function) || inference->code.entry == NOWHERE)
		return false;
	flow->idioms = idioms_for(&inference->code);
	inference->code.idioms = &flow->idioms.cfg;
	inference->ssa.interpreter.idioms = &flow->idioms.ssa;
	branches_find(&inference->code);
	jump_tables_complete(&inference->code, &inference->cfg, &inference->ssa);
	if (inference->code.info.function) {
		live_mark(&inference->ssa);
		free(inference->index_ranges);
		inference->index_ranges = index_ranges_find(&inference->ssa.values);
		footprints_find(&inference->footprints, inference);
		propagate(inference);
	}
	return true;
}

void flow_analyse(struct flow *flow, const struct symbol *function, struct function_facts *facts)
{
	struct inference *inference = &flow->inference;
	const struct code *code = &inference->code;
	bool is_analysed = run_passes(flow, function);
	AUTO_FREE char *name = symbol_demangle(function->name);
	bool is_stub = binary_region_at(code->binary, function->address) == REGION_PLT;
	*facts = (struct function_facts){
		.start = function->address,
		.size = function->size,
		.name = string_table_intern(&flow->types->strings, name),
		.reason = code->info.function || is_stub ? REASON_NONE : REASON_NO_DEBUGINFO,
	};
	if (is_analysed)
		emit_facts(inference, flow->types, facts);
	else
		emit_unanalysed_facts(code, CAUSE_TOO_LARGE, facts);
}

void flow_explain(struct flow *flow, const struct symbol *function, uint64_t address,
		  struct text *explanation)
{
	struct inference *inference = &flow->inference;
	if (!run_passes(flow, function) || !inference->code.info.function)
		return;
	position at = code_position_from(&inference->code, address + 1);
	if (at)
		explain_access(inference, at - 1, explanation);
}
