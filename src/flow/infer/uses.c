#include "flow/infer/uses.h"

#include "flow/infer/calls.h"
#include "flow/infer/candidates.h"
#include "flow/ssa/linkage.h"
#include "types/globals.h"

/* A load that leads to no address still matters: its type tells a union's arms apart. */
static bool can_matter(const struct inference *inference, value_id id)
{
	const struct value *value = inference_value(inference, id);
	return value->is_live || value->kind == VALUE_LOAD || value->kind == VALUE_PHI ||
	       id == ROOT_FRAME;
}

static bool is_untyped_address(const struct inference *inference, struct term term)
{
	const struct code *code = &inference->code;
	struct global global;
	return code->info.lacks_variables && linkage_is_image_address(code, term) &&
	       !globals_variable_at(code->provider, (uint64_t)term.offset, &global);
}

/* A global that has no type takes one from any use of its address, for the whole function. */
static void assert_global(struct inference *inference, int64_t address, struct claim claim,
			  enum origin origin, position at)
{
	const struct code *code = &inference->code;
	const struct symbol *symbol = binary_symbol_at(code->binary, (uint64_t)address);
	if (!symbol || claim.kind != CLAIM_POINTER || !source_type_is_record(claim.type))
		return;
	uint64_t start = (uint64_t)wrapping_difference(address, claim.offset) - symbol->address;
	if (start >= symbol->size || claim.type->size > symbol->size - start)
		return;
	claim.origin = origin;
	claim.at = at;
	claim.source_name = (struct source_name){ .name = symbol->name };
	claims_assert(&inference->claims, term_of(ROOT_IMAGE, address),
		      (struct assertion){ .claim = claim }, 0, code_end(code) - 1);
}

static void assert_use(struct inference *inference, struct term term, struct claim claim,
		       enum origin origin, position at)
{
	if (is_untyped_address(inference, term)) {
		assert_global(inference, term.offset, claim, origin, at);
		return;
	}
	bool is_wide_number = claim.kind == CLAIM_NUMBER && claim.type->size >= SLOT_SIZE;
	if ((claim.kind != CLAIM_POINTER && !is_wide_number) || !can_matter(inference, term.value))
		return;
	claim.origin = origin;
	claim.at = at;
	claims_assert(&inference->claims, term, (struct assertion){ .claim = claim }, at, at);
}

static struct term term_in(const struct inference *inference, register_id id, position at)
{
	return reaching_term_at(&inference->ssa.reaching, id, at);
}

static void assert_arguments(struct inference *inference, struct source_type *callee, position at)
{
	struct placement arguments[MAX_PLACEMENTS];
	size_t count = callee ? placement_of_arguments(inference->code.arch, callee, arguments) : 0;
	for (size_t i = 0; i < count; i++)
		if (arguments[i].kind != PLACED_ON_STACK)
			assert_use(inference, term_in(inference, arguments[i].id, at),
				   calls_argument(inference, &arguments[i]), ORIGIN_ARGUMENT, at);
}

void uses_assert_direct(struct inference *inference)
{
	const struct code *code = &inference->code;
	struct claim result = calls_result(inference, code->info.function, NULL, 0);
	for (position at = 0; at < code_end(code); at++) {
		const struct branch *branch = &code->branches.items[at];
		if (branch->kind == BRANCH_NONE || !cfg_reaches(&inference->cfg, at))
			continue;
		assert_arguments(inference, branch->callee, at);
		if (branch->kind == BRANCH_RETURN && code->info.has_own_result)
			assert_use(inference,
				   term_in(inference, code->convention->integer_results.ids[0], at),
				   result, ORIGIN_RETURN, at);
	}
}

static bool stores_what_matters(const struct inference *inference, position at, unsigned half)
{
	struct memref memref;
	if (!memref_find(inference, at, half, &memref) || memref.size < SLOT_SIZE)
		return false;
	if (memref.data.value < ROOT_COUNT)
		return memref.data.value == ROOT_FRAME ||
		       is_untyped_address(inference, memref.data);
	/* A load is no use of its own value, but a reload from the stack uses the older one. */
	const struct value *data = inference_value(inference, memref.data.value);
	return (data->kind != VALUE_LOAD || data->at != at) &&
	       can_matter(inference, memref.data.value);
}

void uses_list_typed(struct inference *inference)
{
	const struct code *code = &inference->code;
	inference->typed_uses.count = 0;
	for (position at = 0; at < code_end(code); at++) {
		const struct operands *operands = inference_operands(inference, at);
		if (operands->target.value != UNDEFINED && !code->branches.items[at].callee)
			vector_push(
				&inference->typed_uses,
				(struct typed_use){ operands->target.value, at, .is_call = true });
		if (operands->data[0].value == UNDEFINED ||
		    code->instructions.items[at].memory.is_implicit_stack)
			continue;
		for (uint8_t half = 0; half < 2; half++)
			if (stores_what_matters(inference, at, half))
				vector_push(&inference->typed_uses,
					    (struct typed_use){ operands->address.value, at,
								.half = half });
	}
}

static void assert_store(struct inference *inference, position at, unsigned half)
{
	struct memref memref;
	memref_find(inference, at, half, &memref);
	bool is_doubtful;
	struct claim claim = inference->resolver->memref_content(inference, &memref, &is_doubtful);
	assert_use(inference, memref.data, claim, ORIGIN_STORE, at);
}

void uses_assert_typed(struct inference *inference, timestamp since)
{
	vector_for_each(use, &inference->typed_uses) {
		if (!candidates_changed(inference, use->source, since))
			continue;
		if (use->is_call)
			assert_arguments(inference, calls_callee(inference, use->at), use->at);
		else
			assert_store(inference, use->at, use->half);
	}
}

/* An assertion that starts after a phi's block may hold on only some paths, so for no input. */
static bool holds_from_start(const struct inference *inference, const struct assertion *assertion,
			     position at)
{
	const struct block *block = cfg_block_at(&inference->cfg, at);
	claims_for_each_span(span, &inference->claims, assertion)
		if (span->first < block->end && span->last >= at)
			return true;
	return false;
}

static void assert_phi_inputs(struct inference *inference, value_id id, struct assertion assertion)
{
	const struct value *phi = inference_value(inference, id);
	const struct phi_input *inputs = values_inputs(&inference->ssa.values, phi);
	bool is_sure = holds_from_start(inference, &assertion, phi->at);
	assertion.is_of_phi = true;
	for (const struct phi_input *input = inputs; input < inputs + phi->input_count; input++) {
		/* Around a loop that steps a pointer, each turn would add one more offset. */
		if (input->term.value == id ||
		    (input->is_from_later && input->term.offset &&
		     inference_value(inference, input->term.value)->kind == VALUE_PHI))
			continue;
		claims_assert(&inference->claims, input->term, assertion,
			      is_sure ? input->from : NOWHERE, input->from);
	}
}

/* If `base + i * size` points to a type of that size, so does `base`. */
static void assert_base(struct inference *inference, value_id base, value_id index,
			struct assertion assertion)
{
	const struct claim *claim = &assertion.claim;
	const struct index_range *step = &inference->index_ranges[index];
	if (claim->kind != CLAIM_POINTER || claim->type->size <= 1 || !step->index.stride ||
	    step->index.stride % claim->type->size || base < ROOT_COUNT)
		return;
	claims_assert(&inference->claims, term_of(base, 0), assertion, NOWHERE, NOWHERE);
}

void uses_assert_inputs(struct inference *inference)
{
	struct claims *claims = &inference->claims;
	vector_for_each(id, &inference->phis_and_sums) {
		const struct value *value = inference_value(inference, *id);
		struct value_claims *own = &claims->of_values.items[*id];
		/* The newest assertions come first. */
		uint32_t done = own->passed_back;
		own->passed_back = own->first_assertion;
		for (uint32_t number = own->first_assertion; number != done;) {
			struct assertion assertion = *claims_assertion(claims, number);
			number = assertion.next;
			if (assertion.is_spill)
				continue;
			if (value->kind == VALUE_PHI) {
				assert_phi_inputs(inference, *id, assertion);
			} else {
				assert_base(inference, value->left, value->right, assertion);
				assert_base(inference, value->right, value->left, assertion);
			}
		}
	}
}
