#include "flow/infer/uses.h"

#include "flow/infer/candidates.h"
#include "flow/infer/convention.h"
#include "flow/infer/declared.h"
#include "flow/infer/propagate.h"
#include "flow/resolve/resolve.h"

/* The type of a value that is loaded tells a union's arms apart. */
static bool can_matter(const struct inference *inference, value_id id)
{
	const struct value *value = inference_value(inference, id);
	return value->is_live || value->kind == VALUE_LOAD || value->kind == VALUE_PHI ||
	       id == ROOT_FRAME;
}

static void state_use(struct inference *inference, struct term term, struct claim claim,
		      enum origin origin, position at)
{
	if (claim.kind != CLAIM_POINTER &&
	    (claim.kind != CLAIM_NUMBER || term.value == ROOT_FRAME ||
	     claim.type->size < SLOT_SIZE))
		return;
	if (!can_matter(inference, term.value))
		return;
	claim.origin = origin;
	claim.at = at;
	claims_state(&inference->claims, term, (struct statement){ .claim = claim }, at, at);
}

static struct term term_in(const struct inference *inference, register_id id, position at)
{
	return reaching_term_at(&inference->ssa.reaching, id, at);
}

static void state_arguments(struct inference *inference, struct source_type *callee, position at)
{
	struct passing passings[MAX_PASSINGS];
	size_t count = callee ? convention_arguments(inference->code.arch, callee, passings) : 0;
	for (size_t i = 0; i < count; i++)
		if (passings[i].id != NO_REGISTER)
			state_use(inference, term_in(inference, passings[i].id, at),
				  passings[i].claim, ORIGIN_ARGUMENT, at);
}

void uses_state_direct(struct inference *inference)
{
	const struct code *code = &inference->code;
	struct claim result = convention_result(code->arch, code->info.function, NULL, 0);
	for (position at = 0; at < code_end(code); at++) {
		const struct branch *branch = &code->branches.items[at];
		if (branch->kind == BRANCH_NONE || !cfg_reaches(&inference->cfg, at))
			continue;
		state_arguments(inference, branch->callee, at);
		if (branch->kind == BRANCH_RETURN && code->info.has_own_result)
			state_use(inference, term_in(inference, code->arch->integer_results[0], at),
				  result, ORIGIN_RETURN, at);
	}
}

static void state_store(struct inference *inference, position at, unsigned half)
{
	struct memref memref;
	if (!memref_find(inference, at, half, &memref) || memref.size < SLOT_SIZE ||
	    (memref.data.value < ROOT_COUNT && memref.data.value != ROOT_FRAME))
		return;
	/*
	 * A load from a slot that is followed gives an older value, which its variable describes.
	 */
	const struct value *data = inference_value(inference, memref.data.value);
	if ((data->kind == VALUE_LOAD && data->at == at) ||
	    !can_matter(inference, memref.data.value))
		return;
	struct resolution resolution;
	resolve_memref(inference, &memref, &resolution);
	if (resolution.reason != REASON_NONE)
		return;
	bool is_variable = resolution.claim.origin == ORIGIN_OBJECT && !resolution.path.depth;
	struct claim claim = declared_by_member(&resolution.path, resolution.provenance);
	claim.is_guessed = resolution.is_guessed;
	state_use(inference, memref.data, claim, is_variable ? ORIGIN_VARIABLE : ORIGIN_STORE, at);
}

void uses_state_typed(struct inference *inference, moment since)
{
	const struct code *code = &inference->code;
	for (position at = 0; at < code_end(code); at++) {
		const struct operands *operands = inference_operands(inference, at);
		if (operands->target.value != UNDEFINED && !code->branches.items[at].callee &&
		    candidates_changed(inference, operands->target.value, since))
			state_arguments(inference, propagate_callee(inference, at), at);
		if (operands->data[0].value == UNDEFINED ||
		    code->instructions.items[at].memory.is_implicit_stack ||
		    !candidates_changed(inference, operands->address.value, since))
			continue;
		state_store(inference, at, 0);
		state_store(inference, at, 1);
	}
}

/* What is said of a merge only on some path after it says less of each input. */
static bool holds_from_start(const struct inference *inference, const struct statement *statement,
			     position at)
{
	const struct block *block = cfg_block_at(&inference->cfg, at);
	for (uint32_t number = statement->first_span; number;) {
		const struct span *span = &inference->claims.spans.items[number - 1];
		if (span->first < block->end && span->last >= at)
			return true;
		number = span->next;
	}
	return false;
}

static void state_merged(struct inference *inference, value_id id, struct statement statement)
{
	const struct value *phi = inference_value(inference, id);
	const struct phi_input *inputs = values_inputs(&inference->ssa.values, phi);
	bool is_sure = holds_from_start(inference, &statement, phi->at);
	statement.is_of_phi = true;
	for (const struct phi_input *input = inputs; input < inputs + phi->input_count; input++) {
		/* Around a loop that steps a pointer, each turn would add one more offset. */
		if (input->term.value == id ||
		    (input->is_from_later && input->term.offset &&
		     inference_value(inference, input->term.value)->kind == VALUE_PHI) ||
		    (input->term.value == ROOT_FRAME && statement.claim.kind != CLAIM_POINTER))
			continue;
		claims_state(&inference->claims, input->term, statement,
			     is_sure ? input->from : NOWHERE, input->from);
	}
}

/* If `base + i * size` points to a type of that size, so does `base`. */
static void state_base(struct inference *inference, value_id base, value_id index,
		       struct statement statement)
{
	const struct claim *claim = &statement.claim;
	const struct index_range *step = &inference->index_ranges[index];
	if (claim->kind != CLAIM_POINTER || claim->type->size <= 1 || !step->index.stride ||
	    step->index.stride % claim->type->size || base < ROOT_COUNT)
		return;
	claims_note_array_of(&inference->claims, claim->type);
	claims_state(&inference->claims, term_of(base, 0), statement, NOWHERE, NOWHERE);
}

void uses_state_inputs(struct inference *inference)
{
	struct claims *claims = &inference->claims;
	for (value_id id = (value_id)inference->ssa.values.all.count; id-- > ROOT_COUNT;) {
		const struct value *value = inference_value(inference, id);
		struct value_claims *own = &claims->of_values.items[id];
		if (value->kind != VALUE_PHI && value->kind != VALUE_SUM)
			continue;
		/* The newest statements come first. */
		uint32_t done = own->passed_back;
		own->passed_back = own->first_statement;
		for (uint32_t number = own->first_statement; number != done;) {
			struct statement statement = *claims_statement(claims, number);
			number = statement.next;
			if (statement.is_spill)
				continue;
			if (value->kind == VALUE_PHI) {
				state_merged(inference, id, statement);
			} else {
				state_base(inference, value->left, value->right, statement);
				state_base(inference, value->right, value->left, statement);
			}
		}
	}
}
