#include "flow/neighbours.h"

#include "flow/infer/calls.h"
#include "flow/infer/propagate.h"
#include "flow/resolve/footprint.h"
#include "flow/resolve/resolve.h"

/* In bytes of code. Each keeps the work for one function to a few milliseconds. */
enum { MAX_ANALYSED = 16 << 10, MAX_SEARCHED = 256 << 10 };
/* Each question takes a pass over the function's calls. */
enum { MAX_QUESTIONS = 16 };

struct enquiry {
	struct neighbours *neighbours;
	struct inference *inference;
	const struct symbol *function;
	uint64_t unit;
	uint64_t budget;	     /* of MAX_ANALYSED */
	const struct symbol *latest; /* the function that `other` is of */
	struct inference *other;
};

/* What several places say of one pointer. */
struct consensus {
	struct claim claim;
	bool is_split;
};

static void add_opinion(struct consensus *consensus, struct claim claim)
{
	if (!consensus->claim.type || claim_contains(&consensus->claim, &claim))
		consensus->claim = claim;
	else if (!claim_contains(&claim, &consensus->claim))
		consensus->is_split = true;
}

static void add_register(struct consensus *consensus, struct inference *other, register_id id,
			 position at, enum origin origin)
{
	struct term term = reaching_term_at(&other->ssa.reaching, id, at);
	if (term_equal(term, term_of(ROOT_ZERO, 0)))
		return;
	propagate_to(other, term.value);
	struct resolution found;
	if (resolve_pointer(other, term, at, &found) && !found.is_guessed)
		add_opinion(consensus, claim_pointer(found.path.root, (int64_t)found.path.offset,
						     origin, (struct source_name){ 0 }));
	else
		consensus->is_split = true;
}

/* 0 unless one unit has all of the function. */
static uint64_t unit_of(struct type_provider *provider, const struct symbol *function)
{
	uint64_t unit = PROVIDER_ASK(provider, unit_key, 0, provider, function->address);
	return unit && unit == provider->operations->unit_key(provider, symbol_last_byte(function))
		       ? unit
		       : 0;
}

static struct inference *analyse_at(struct enquiry *enquiry, uint64_t address)
{
	const struct code *code = &enquiry->inference->code;
	const struct symbol *function = binary_function_at(code->binary, address);
	if (function == enquiry->latest)
		return enquiry->other;
	if (!function || function->size > enquiry->budget ||
	    unit_of(code->provider, function) != enquiry->unit)
		return NULL;
	enquiry->budget -= function->size;
	enquiry->latest = function;
	enquiry->other = enquiry->neighbours->analyse(enquiry->neighbours->context, function);
	return enquiry->other;
}

static struct inference *analyse_callee(struct enquiry *enquiry, position at)
{
	const struct code *code = &enquiry->inference->code;
	const struct branch *branch = &code->branches.items[at];
	const struct instruction *call = &code->instructions.items[at];
	if (!branch->callee || !call->target)
		return NULL;
	struct callee callee = binary_callee_at(code->binary, call->target);
	return callee.address ? analyse_at(enquiry, callee.address) : NULL;
}

static void list_calls(const struct enquiry *enquiry)
{
	struct neighbours *neighbours = enquiry->neighbours;
	const struct code *code = &enquiry->inference->code;
	neighbours->unit_of_calls = enquiry->unit;
	neighbours->calls.count = 0;
	CLEANUP(vector_deinit) code_range_vector ranges = { 0 };
	code->provider->operations->list_unit_code(code->provider, &ranges);
	uint64_t size = 0;
	vector_for_each(range, &ranges)
		size += MIN(range->end - range->start, MAX_SEARCHED + 1);
	if (size > MAX_SEARCHED)
		return;
	vector_for_each(range, &ranges) {
		CLEANUP(sweep_deinit) struct sweep sweep = code_sweep(code, *range);
		for (struct instruction each; sweep_next(&sweep, &each);) {
			bool leaves =
				(each.control == CONTROL_JUMP || each.control == CONTROL_BRANCH) &&
				(each.target < range->start || each.target >= range->end);
			if (leaves || each.control == CONTROL_CALL)
				vector_push(&neighbours->calls,
					    (struct direct_call){
						    binary_global_entry(code->binary, each.target),
						    each.address });
		}
	}
	vector_sort_by_key(&neighbours->calls);
}

static struct consensus ask_callers(struct enquiry *enquiry, value_id parameter)
{
	const struct inference *inference = enquiry->inference;
	const struct register_sequence *registers = &inference->code.convention->integer_arguments;
	struct consensus consensus = { 0 };
	size_t number = 0;
	while (number < registers->count &&
	       inference->ssa.reaching.entry[registers->ids[number]].value != parameter)
		number++;
	if (!enquiry->function->is_local || number == registers->count)
		return consensus;
	struct neighbours *neighbours = enquiry->neighbours;
	if (neighbours->unit_of_calls != enquiry->unit)
		list_calls(enquiry);
	const struct direct_call *calls = neighbours->calls.items;
	uint64_t address = enquiry->function->address;
	for (size_t i = sorted_count_up_to(calls, neighbours->calls.count, sizeof(*calls), address);
	     i-- && calls[i].callee == address && !consensus.is_split;) {
		struct inference *caller = analyse_at(enquiry, calls[i].at);
		position at = caller ? code_position_of(&caller->code, calls[i].at) : NOWHERE;
		if (at == NOWHERE || !cfg_reaches(&caller->cfg, at))
			consensus.is_split = true;
		else
			add_register(&consensus, caller, registers->ids[number], at,
				     ORIGIN_CALLERS);
	}
	return consensus;
}

static struct consensus ask_for_result(struct enquiry *enquiry, const struct value *result)
{
	struct consensus consensus = { 0 };
	struct inference *callee = result->constant ? NULL : analyse_callee(enquiry, result->at);
	for (position at = 0; callee && at < code_end(&callee->code); at++) {
		if (!cfg_reaches(&callee->cfg, at))
			continue;
		consensus.is_split |= callee->code.branches.items[at].kind == BRANCH_TAIL_CALL;
		if (code_may_return(&callee->code, at))
			add_register(&consensus, callee,
				     callee->code.convention->integer_results.ids[0], at,
				     ORIGIN_CALLEE_RESULT);
	}
	return consensus;
}

static bool has_type(const struct claim *claim)
{
	return claim->kind == CLAIM_POINTER && claim->type->kind != SOURCE_VOID;
}

static void add_parameter(struct consensus *consensus, const struct inference *callee,
			  register_id id, int64_t offset)
{
	value_id parameter = callee ? callee->ssa.reaching.entry[id].value : UNDEFINED;
	if (parameter < ROOT_COUNT)
		return;
	claims_for_each_assertion(assertion, &callee->claims, parameter) {
		const struct claim *claim = &assertion->claim;
		if (has_type(claim) && !claim->is_guessed)
			add_opinion(consensus,
				    claim_pointer(claim->type,
						  wrapping_difference(claim->offset, offset),
						  ORIGIN_CALLEE_USE, (struct source_name){ 0 }));
	}
}

static struct consensus ask_callees(struct enquiry *enquiry, value_id id)
{
	const struct inference *inference = enquiry->inference;
	const struct code *code = &inference->code;
	struct consensus consensus = { 0 };
	for (position at = 0; at < code_end(code) && !consensus.is_split; at++) {
		struct source_type *callee = code->branches.items[at].callee;
		if (!callee || !cfg_reaches(&inference->cfg, at))
			continue;
		struct placement arguments[MAX_PLACEMENTS];
		size_t count = placement_of_arguments(code->arch, callee, arguments);
		for (const struct placement *each = arguments; each < arguments + count; each++) {
			if (each->kind != PLACED_IN_REGISTER)
				continue;
			struct term term = reaching_term_at(&inference->ssa.reaching, each->id, at);
			if (term.value == id)
				add_parameter(&consensus, analyse_callee(enquiry, at), each->id,
					      term.offset);
		}
	}
	return consensus;
}

/* An allocator sees each block as a link in its free list, which is not what its user sees. */
static bool may_be_free_block(struct source_type *record)
{
	uint32_t count;
	struct source_field *fields = source_type_fields(record, &count);
	for (uint32_t i = 0; i < count && !fields[i].offset; i++) {
		struct source_type *type = source_field_type(record, &fields[i]);
		if (type->kind == SOURCE_POINTER &&
		    source_type_equal(source_type_target(type), record))
			return true;
	}
	return false;
}

/* Asserts the consensus if it is of a record that suits all accesses through the value. */
static bool adopt(struct inference *inference, value_id id, struct consensus consensus)
{
	struct claim claim = consensus.claim;
	if (consensus.is_split || !claim.type || !source_type_is_record(claim.type) ||
	    (claim.origin != ORIGIN_CALLERS && may_be_free_block(claim.type)))
		return false;
	struct footprint_fit fit =
		footprint_fit(inference, term_of(id, 0), claim.type, claim.offset);
	if (!fit.exact || fit.misfits || fit.outside)
		return false;
	const struct claim *definition = inference_definition(inference, id);
	position at = definition->at == NOWHERE ? inference->code.entry : definition->at;
	claim.source_name = definition->source_name;
	claim.is_guessed = true;
	claims_assert(&inference->claims, term_of(id, 0), (struct assertion){ .claim = claim }, at,
		      at);
	return true;
}

/* Whether the value is only known as a `void *`, and an access through it has no answer. */
static bool is_in_question(const struct inference *inference, value_id id)
{
	const struct claim *definition = inference_definition(inference, id);
	uint32_t first = inference->footprints.first_accesses.items[id];
	if (!first || definition->kind != CLAIM_POINTER || has_type(definition))
		return false;
	claims_for_each_assertion(assertion, &inference->claims, id)
		if (has_type(&assertion->claim))
			return false;
	struct memref memref;
	struct resolution resolution;
	memref_find(inference, inference->footprints.accesses.items[first - 1].at, 0, &memref);
	resolve_memref(inference, &memref, &resolution);
	return resolution.reason == REASON_UNKNOWN_TYPE;
}

static bool answer(struct enquiry *enquiry, value_id id)
{
	struct inference *inference = enquiry->inference;
	const struct value *value = inference_value(inference, id);
	return (value->kind == VALUE_ENTRY && adopt(inference, id, ask_callers(enquiry, id))) ||
	       (value->kind == VALUE_RESULT &&
		adopt(inference, id, ask_for_result(enquiry, value))) ||
	       adopt(inference, id, ask_callees(enquiry, id));
}

void neighbours_consult(struct neighbours *neighbours, struct inference *inference,
			const struct symbol *function)
{
	const struct code *code = &inference->code;
	if (!inference->may_guess || !code->provider->operations->list_unit_code ||
	    (code->info.language != LANGUAGE_C && code->info.language != LANGUAGE_CXX))
		return;
	struct enquiry enquiry = { .neighbours = neighbours,
				   .inference = inference,
				   .function = function,
				   .budget = MAX_ANALYSED };
	unsigned questions = 0;
	vector_for_each(id, &inference->live_values) {
		if (!is_in_question(inference, *id))
			continue;
		enquiry.unit = enquiry.unit ?: unit_of(code->provider, function);
		if (!enquiry.unit || ++questions > MAX_QUESTIONS)
			return;
		if (answer(&enquiry, *id))
			propagate_again(inference);
	}
}

void neighbours_deinit(struct neighbours *neighbours)
{
	vector_deinit(&neighbours->calls);
}
