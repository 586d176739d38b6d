/*
 * The passes, in the order of run_passes(), on `return job->leaf->value`:
 *
 *	mov 0x10(%rdi),%rax
 *	mov 0x8(%rax),%rax
 *
 * code		Lowers the instructions, and finds each call's callee.
 * cfg		Links the basic blocks.
 * ssa		Names the values: v1 is rdi on entry, v2 is loaded from v1+16, and v3 from v2+8.
 *		Jump tables need values, so this and the CFG are redone until no edge is new.
 * arguments	Finds the values that are an argument plus something, with no need of types.
 * live		Marks the values that lead to an address. Only those are given types.
 * claims	The signature says that v1 points to struct job. So v2, loaded from the member at
 *		16, points to struct leaf. Passing v2 to a function that takes one would say so too.
 * neighbours	Asks callers and callees about a `void *` that is still without a type.
 * resolve	Weighs the claims at each access, and names its member: job.leaf, then leaf.value.
 * call sites	Says the same of the pointers that each call passes, and where the call leads.
 *
 * `dtprof resolve --dump=PASS` prints code, cfg, ssa, arguments and claims, and `--explain` the
 * last two passes.
 */
#include "flow/flow.h"

#include "base/memory.h"
#include "flow/call_sites.h"
#include "flow/dump.h"
#include "flow/emit.h"
#include "flow/escapes.h"
#include "flow/idioms/idioms.h"
#include "flow/infer/dump.h"
#include "flow/infer/propagate.h"
#include "flow/neighbours.h"
#include "flow/origin.h"
#include "flow/resolve/contents.h"
#include "flow/resolve/explain.h"
#include "flow/resolve/footprint.h"
#include "flow/resolve/locate.h"
#include "flow/resolve/vicinity.h"

struct flow {
	struct inference inference;
	struct arguments arguments;
	struct idioms idioms;
	struct type_table *types;
	struct neighbours neighbours;
	bool types_all_values; /* and not only those that lead to an address */
	struct flow *second;   /* analyses the neighbours; made on need */
};

struct flow *flow_create(const struct binary *binary, const struct arch *arch,
			 struct type_provider *provider, struct type_table *types)
{
	struct flow *flow = ALLOCATE(struct flow, 1);
	flow->inference.code =
		(struct code){ .binary = binary, .arch = arch, .provider = provider };
	flow->inference.resolver = &contents_resolver;
	flow->inference.code.idioms = &flow->idioms.cfg;
	flow->inference.idioms = &flow->idioms.types;
	flow->inference.search_memo = search_memo_create();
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
	arguments_deinit(&flow->arguments);
	footprints_deinit(&inference->footprints);
	vicinity_deinit(&inference->vicinity);
	claims_deinit(&inference->claims);
	vector_deinit(&inference->live_values);
	vector_deinit(&inference->phis_and_sums);
	vector_deinit(&inference->typed_uses);
	vector_deinit(&inference->void_loads);
	free(inference->index_ranges);
	search_memo_destroy(inference->search_memo);
	neighbours_deinit(&flow->neighbours);
	flow_destroy(flow->second);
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
	else if (code->info.language == LANGUAGE_GO)
		idioms_add_go(&idioms);
	else
		idioms_add_cxx(&idioms);
	return idioms;
}

/* False if the function is too large, or has no code. */
static bool run_own_passes(struct flow *flow, const struct symbol *function)
{
	struct inference *inference = &flow->inference;
	if (!code_read(&inference->code, function) || inference->code.entry == NOWHERE)
		return false;
	flow->idioms = idioms_for(&inference->code);
	code_find_branches(&inference->code);
	ssa_build_with_cfg(&inference->ssa, &inference->code, &inference->cfg);
	arguments_find(&flow->arguments, &inference->ssa);
	if (inference->code.info.function) {
		ssa_mark_live(&inference->ssa);
		for (size_t i = ROOT_COUNT;
		     flow->types_all_values && i < inference->ssa.values.all.count; i++)
			inference->ssa.values.all.items[i].is_live = true;
		free(inference->index_ranges);
		inference->index_ranges = index_ranges_find(&inference->ssa.values);
		footprints_find(&inference->footprints, inference);
		search_memo_clear(inference->search_memo);
		propagate(inference);
	}
	return true;
}

static struct inference *analyse_neighbour(void *context, const struct symbol *function)
{
	struct flow *flow = context;
	const struct code *code = &flow->inference.code;
	if (!flow->second)
		flow->second = flow_create(code->binary, code->arch, code->provider, flow->types);
	struct inference *other = &flow->second->inference;
	return run_own_passes(flow->second, function) && other->code.info.function ? other : NULL;
}

static bool run_passes(struct flow *flow, const struct symbol *function)
{
	if (!run_own_passes(flow, function))
		return false;
	flow->neighbours.analyse = analyse_neighbour;
	flow->neighbours.context = flow;
	if (flow->inference.code.info.function)
		neighbours_consult(&flow->neighbours, &flow->inference, function);
	return true;
}

void flow_analyse(struct flow *flow, const struct symbol *function, struct function_facts *facts)
{
	struct inference *inference = &flow->inference;
	const struct code *code = &inference->code;
	bool is_analysed = run_passes(flow, function);
	AUTO_FREE char *name = symbol_demangle(function->name);
	bool is_stub = binary_is_in_stub(code->binary, function->address);
	*facts = (struct function_facts){
		.start = function->address,
		.size = function->size,
		.entry = is_analysed ? code->instructions.items[code->entry].address
				     : function->address,
		.name = string_table_intern(&flow->types->strings, name),
		.reason = code->info.function || is_stub ? REASON_NONE : REASON_NO_DEBUGINFO,
		.language = code->info.language,
	};
	if (!*function->name)
		facts->reason = REASON_NO_SYMBOL;
	if (!is_analysed) {
		emit_unanalysed_facts(code, facts);
		return;
	}
	emit_facts(inference, &flow->arguments, &flow->idioms, flow->types, facts);
	call_sites_emit(inference, &flow->arguments, flow->types, facts);
}

void flow_take_census(struct flow *flow, const struct symbol *function, struct census *census)
{
	flow->types_all_values = true;
	bool is_analysed = run_passes(flow, function);
	flow->types_all_values = false;
	const struct code *code = &flow->inference.code;
	if (!is_analysed) {
		if (function->size)
			census_expose_all(census, EXPOSURE_UNANALYSED);
		return;
	}
	/* A .cold part is analysed with its whole function. */
	census->witness = code->instructions.items[code->entry].address;
	escapes_find(&flow->inference, flow->types, census);
}

struct source_type *flow_find_record(struct flow *flow, const struct symbol *function,
				     uint64_t address, uint64_t identity)
{
	const struct code *code = &flow->inference.code;
	if (!run_passes(flow, function) || !code->info.function)
		return NULL;
	position at = code_position_of(code, address);
	return at == NOWHERE ? NULL : origin_find(&flow->inference, at, flow->types, identity);
}

void flow_dump(struct flow *flow, const struct symbol *function, enum flow_pass pass,
	       uint64_t address, struct text *text)
{
	const struct inference *inference = &flow->inference;
	const struct code *code = &inference->code;
	if (!run_passes(flow, function) || (pass >= FLOW_CLAIMS && !code->info.function))
		return;
	position after = code_position_from(code, address + 1);
	if (pass == FLOW_CODE)
		code_dump(code, text);
	else if (pass == FLOW_CFG)
		cfg_dump(&inference->cfg, code, text);
	else if (pass == FLOW_SSA)
		ssa_dump(&inference->ssa, text);
	else if (pass == FLOW_ARGUMENTS)
		arguments_dump(&inference->ssa, text);
	else if (pass == FLOW_CLAIMS)
		claims_dump(inference, text);
	else if (after)
		explain_access(inference, after - 1, text);
}
