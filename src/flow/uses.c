#include "flow/uses.h"

#include "flow/candidates.h"
#include "flow/contents.h"
#include "flow/convention.h"
#include "flow/propagate.h"
#include "flow/resolve.h"

/* The type of a value that is loaded tells a union's arms apart. */
static bool can_matter(const struct procedure *procedure, value_id id)
{
	const struct value *value = procedure_value(procedure, id);
	return value->is_wanted || value->kind == VALUE_LOAD || value->kind == VALUE_MERGE ||
	       id == ROOT_FRAME;
}

static void state_use(struct procedure *procedure, struct term term, struct claim claim,
		      enum origin origin, position at)
{
	if (claim.kind != CLAIM_POINTER &&
	    (claim.kind != CLAIM_NUMBER || term.value == ROOT_FRAME ||
	     claim.type->size < SLOT_SIZE))
		return;
	if (!can_matter(procedure, term.value))
		return;
	claim.origin = origin;
	claim.at = at;
	claims_state(&procedure->claims, term, (struct statement){ .claim = claim }, at, at);
}

static struct term term_in(const struct procedure *procedure, register_id id, position at)
{
	return history_term_at(&procedure->numbering.history, id, at);
}

static void state_arguments(struct procedure *procedure, struct source_type *callee, position at)
{
	struct passing passings[MAX_PASSINGS];
	size_t count = callee ? convention_arguments(procedure->code.arch, callee, passings) : 0;
	for (size_t i = 0; i < count; i++)
		if (passings[i].id != NO_REGISTER)
			state_use(procedure, term_in(procedure, passings[i].id, at),
				  passings[i].claim, ORIGIN_ARGUMENT, at);
}

void uses_state_direct(struct procedure *procedure)
{
	const struct code *code = &procedure->code;
	struct claim result = convention_result(code->arch, code->info.function, NULL, 0);
	for (position at = 0; at < code_end(code); at++) {
		const struct transfer *transfer = &code->transfers.items[at];
		if (transfer->kind == TRANSFER_NONE || !graph_reaches(&procedure->graph, at))
			continue;
		state_arguments(procedure, transfer->callee, at);
		if (transfer->kind == TRANSFER_RETURN && code->info.has_own_result)
			state_use(procedure, term_in(procedure, code->arch->integer_results[0], at),
				  result, ORIGIN_RETURN, at);
	}
}

static void state_store(struct procedure *procedure, position at, unsigned half)
{
	struct touch touch;
	if (!touch_find(procedure, at, half, &touch) || touch.size < SLOT_SIZE ||
	    (touch.data.value < ROOT_COUNT && touch.data.value != ROOT_FRAME))
		return;
	/*
	 * A load from a slot that is followed gives an older value, which its variable describes.
	 */
	const struct value *data = procedure_value(procedure, touch.data.value);
	if ((data->kind == VALUE_LOAD && data->at == at) ||
	    !can_matter(procedure, touch.data.value))
		return;
	struct resolution resolution;
	resolve_touch(procedure, &touch, &resolution);
	if (resolution.reason != REASON_NONE)
		return;
	bool is_variable = resolution.claim.origin == ORIGIN_OBJECT && !resolution.place.depth;
	struct claim claim = contents_of_place(&resolution.place, resolution.provenance);
	claim.is_guessed = resolution.is_guessed;
	state_use(procedure, touch.data, claim, is_variable ? ORIGIN_VARIABLE : ORIGIN_STORE, at);
}

void uses_state_typed(struct procedure *procedure, moment since)
{
	const struct code *code = &procedure->code;
	for (position at = 0; at < code_end(code); at++) {
		const struct operands *operands = procedure_operands(procedure, at);
		if (operands->target.value != UNDEFINED && !code->transfers.items[at].callee &&
		    candidates_changed(procedure, operands->target.value, since))
			state_arguments(procedure, propagate_callee(procedure, at), at);
		if (operands->data[0].value == UNDEFINED ||
		    code->instructions.items[at].memory.is_implicit_stack ||
		    !candidates_changed(procedure, operands->address.value, since))
			continue;
		state_store(procedure, at, 0);
		state_store(procedure, at, 1);
	}
}

/* What is said of a merge only on some path after it says less of each input. */
static bool holds_from_start(const struct procedure *procedure, const struct statement *statement,
			     position at)
{
	const struct block *block = graph_block_at(&procedure->graph, at);
	for (uint32_t number = statement->first_span; number;) {
		const struct span *span = &procedure->claims.spans.items[number - 1];
		if (span->first < block->end && span->last >= at)
			return true;
		number = span->next;
	}
	return false;
}

static void state_merged(struct procedure *procedure, value_id id, struct statement statement)
{
	const struct value *merge = procedure_value(procedure, id);
	const struct merge_input *inputs = values_inputs(&procedure->numbering.values, merge);
	bool is_sure = holds_from_start(procedure, &statement, merge->at);
	statement.is_of_merge = true;
	for (const struct merge_input *input = inputs; input < inputs + merge->input_count;
	     input++) {
		/* Around a loop that steps a pointer, each turn would add one more offset. */
		if (input->term.value == id ||
		    (input->is_from_later && input->term.offset &&
		     procedure_value(procedure, input->term.value)->kind == VALUE_MERGE) ||
		    (input->term.value == ROOT_FRAME && statement.claim.kind != CLAIM_POINTER))
			continue;
		claims_state(&procedure->claims, input->term, statement,
			     is_sure ? input->from : NOWHERE, input->from);
	}
}

/* If `base + i * size` points to a type of that size, so does `base`. */
static void state_base(struct procedure *procedure, value_id base, value_id index,
		       struct statement statement)
{
	const struct claim *claim = &statement.claim;
	const struct progression *step = &procedure->progressions[index];
	if (claim->kind != CLAIM_POINTER || claim->type->size <= 1 || !step->index.stride ||
	    step->index.stride % claim->type->size || base < ROOT_COUNT)
		return;
	claims_note_array_of(&procedure->claims, claim->type);
	claims_state(&procedure->claims, term_of(base, 0), statement, NOWHERE, NOWHERE);
}

void uses_state_inputs(struct procedure *procedure)
{
	struct claims *claims = &procedure->claims;
	for (value_id id = (value_id)procedure->numbering.values.all.count; id-- > ROOT_COUNT;) {
		const struct value *value = procedure_value(procedure, id);
		struct value_claims *own = &claims->of_values.items[id];
		if (value->kind != VALUE_MERGE && value->kind != VALUE_SUM)
			continue;
		/* The newest statements come first. */
		uint32_t done = own->passed_back;
		own->passed_back = own->first_statement;
		for (uint32_t number = own->first_statement; number != done;) {
			struct statement statement = *claims_statement(claims, number);
			number = statement.next;
			if (statement.is_spill)
				continue;
			if (value->kind == VALUE_MERGE) {
				state_merged(procedure, id, statement);
			} else {
				state_base(procedure, value->left, value->right, statement);
				state_base(procedure, value->right, value->left, statement);
			}
		}
	}
}
