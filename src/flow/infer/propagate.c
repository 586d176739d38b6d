#include "flow/infer/propagate.h"

#include "flow/infer/calls.h"
#include "flow/infer/candidates.h"
#include "flow/infer/layout.h"
#include "flow/infer/uses.h"
#include "flow/infer/variables.h"

/*
 * A round follows a chain of any length forward, so most functions are done in three. Backward it
 * may gain one step, and the nested loops of a formatter or an interpreter take more than eight.
 */
enum { MAX_ROUNDS = 32 };

static bool has_known_target(const struct claim *claim)
{
	return claim->kind == CLAIM_POINTER && claim->type->kind != SOURCE_VOID &&
	       !claim->type->is_incomplete;
}

/* From a pointer into an object to a pointer to the member that starts there. */
static bool narrow(struct claim *claim)
{
	struct source_type *inner =
		claim->offset >= 0 ? layout_starting_at(claim->type, (uint64_t)claim->offset)
				   : NULL;
	if (!inner)
		return false;
	claim->type = source_type_element(inner);
	claim->offset = 0;
	claim->origin = ORIGIN_PHI;
	return true;
}

static struct claim meet_pointers(struct claim left, struct claim right, bool is_loop)
{
	struct indexing index = indexing_join(left.index, right.index);
	struct source_type *element = source_type_element(left.type);
	if (source_type_equal(element, source_type_element(right.type))) {
		struct indexing step = indexing_of_step(left.offset - right.offset);
		int64_t low = MIN(left.offset, right.offset);
		if (!step.stride || is_loop ||
		    (element->size && step.stride % element->size == 0) ||
		    (low >= 0 &&
		     layout_in_one_array(left.type, (uint64_t)low, (uint64_t)low + step.stride))) {
			left.index = indexing_join(index, step);
			if (left.type != right.type || left.origin != right.origin) {
				left.type = element;
				left.origin = ORIGIN_PHI;
			}
			return left;
		}
	}
	if (claim_contains(&left, &right))
		return right;
	for (unsigned depth = 0; depth < MAX_NESTING; depth++) {
		if (claim_contains(&right, &left))
			return left;
		if (!narrow(&left))
			break;
	}
	return (struct claim){ .kind = CLAIM_CONFLICT };
}

static struct claim meet(struct claim left, struct claim right, bool is_loop)
{
	if (left.kind == CLAIM_CONFLICT)
		return left;
	if (has_known_target(&left) && has_known_target(&right))
		return meet_pointers(left, right, is_loop);
	return has_known_target(&right) || left.kind == CLAIM_NONE ? right : left;
}

/* The meet of a phi's inputs: the claim that holds on every path. */
static struct claim meet_inputs(const struct inference *inference, value_id phi)
{
	const struct value *value = inference_value(inference, phi);
	const struct phi_input *inputs = values_inputs(&inference->ssa.values, value);
	struct claim result = { 0 };
	bool has_untyped_input = false, is_guessed = false;
	for (const struct phi_input *input = inputs; input < inputs + value->input_count; input++) {
		if (input->term.value == phi) {
			result.index =
				indexing_join(result.index, indexing_of_step(input->term.offset));
			continue;
		}
		struct claim claim = candidates_best(inference, input->term, input->from);
		has_untyped_input |= !has_known_target(&claim) && input->term.value != ROOT_ZERO &&
				     !input->is_from_later;
		is_guessed |= claim.is_guessed && !input->is_from_later;
		result = meet(result, claim, input->is_from_later);
	}
	/* An input of unknown type need not point into the same enclosing object. */
	if (has_untyped_input && has_known_target(&result) && result.offset)
		narrow(&result);
	result.is_guessed |= is_guessed;
	return result;
}

static bool is_more_specific(struct source_type *target, const struct claim *claim)
{
	if (claim->kind != CLAIM_POINTER)
		return claim->kind == CLAIM_NONE && target->size;
	if (target->size > claim->type->size && layout_contains(target, 0, claim->type, 0))
		return true;
	return target->size && (!claim->type->size || (source_type_is_record(target) &&
						       !source_type_is_record(claim->type)));
}

/* A variable that was read from a member and cast can have that member as its location. */
static void take_copied_variable(const struct inference *inference, const struct value *load,
				 const struct assertion *assertion, struct claim *claim)
{
	const struct claim *variable = &assertion->claim;
	if (variable->origin == ORIGIN_OBJECT &&
	    !wrapping_sum(variable->offset, load->address.offset) &&
	    variable->type->kind == SOURCE_POINTER &&
	    is_more_specific(source_type_target(variable->type), claim) &&
	    claims_is_live(&inference->claims, assertion, load->at))
		*claim = inference_piece(inference, variable->type, 0, variable->source_name);
}

static void find_copied_variable(const struct inference *inference, const struct value *load,
				 struct claim *claim)
{
	const struct claims *claims = &inference->claims;
	struct term address = load->address;
	if (!claims_are_of_objects(address.value)) {
		claims_for_each_assertion(assertion, claims, address.value)
			take_copied_variable(inference, load, assertion, claim);
		return;
	}
	struct object_cursor cursor = claims_objects_near(claims, address.value, address.offset);
	for (const struct assertion *object; (object = claims_next_object(claims, &cursor));)
		take_copied_variable(inference, load, object, claim);
}

static bool is_stale(const struct inference *inference, value_id id)
{
	const struct value *value = inference_value(inference, id);
	const struct value_claims *own = &inference->claims.of_values.items[id];
	if (value->kind == VALUE_LOAD)
		return value->width >= SLOT_SIZE &&
		       (own->changed >= own->defined ||
			candidates_changed(inference, value->address.value, own->defined));
	if (value->kind == VALUE_RESULT)
		return own->definition.kind == CLAIM_NONE &&
		       candidates_changed(inference,
					  inference_operands(inference, value->at)->target.value,
					  own->defined);
	if (value->kind == VALUE_SUM)
		return own->definition.kind == CLAIM_NONE && inference->idioms->claim_of_sum &&
		       candidates_changed(inference, id, own->defined);
	if (value->kind != VALUE_PHI || own->definition.kind == CLAIM_CONFLICT)
		return false;
	const struct phi_input *inputs = values_inputs(&inference->ssa.values, value);
	for (uint32_t i = 0; i < value->input_count; i++)
		if (candidates_changed(inference, inputs[i].term.value, own->defined))
			return true;
	return false;
}

static void define(struct inference *inference, value_id id)
{
	const struct value *value = inference_value(inference, id);
	struct value_claims *own = &inference->claims.of_values.items[id];
	struct claim claim = { 0 };
	if (value->kind == VALUE_PHI) {
		claim = meet_inputs(inference, id);
	} else if (value->kind == VALUE_SUM) {
		claim = inference->idioms->claim_of_sum(inference, id);
	} else if (value->kind == VALUE_LOAD) {
		struct memref memref = { value->address, term_of(id, 0), value->at, value->width };
		claim = inference->resolver->memref_content(inference, &memref, &own->is_doubtful);
		find_copied_variable(inference, value, &claim);
		claim.origin = ORIGIN_LOAD;
		claim.at = value->at;
	} else {
		struct source_type *callee = calls_callee(inference, value->at);
		if (callee)
			claim = calls_result(inference, callee, callee->name,
					     (unsigned)value->constant);
		claim.origin = ORIGIN_RESULT;
		claim.at = value->at;
	}
	const struct claim *known = &own->definition;
	if (claim.kind != known->kind || claim.type != known->type ||
	    claim.offset != known->offset || claim.is_guessed != known->is_guessed ||
	    claim.index.stride != known->index.stride)
		own->changed = ++inference->claims.now;
	own->definition = claim;
	own->defined = inference->claims.now + 1;
}

static void define_parameters(struct inference *inference)
{
	const struct code *code = &inference->code;
	struct placement parameters[MAX_PLACEMENTS];
	size_t count = placement_of_arguments(code->arch, code->info.function, parameters);
	for (const struct placement *each = parameters; each < parameters + count; each++) {
		struct claim claim = calls_argument(inference, each);
		claim.at = code->entry;
		if (each->kind == PLACED_ON_STACK) {
			claim.origin = ORIGIN_OBJECT;
			claims_assert(&inference->claims, term_of(ROOT_FRAME, each->offset),
				      (struct assertion){ .claim = claim }, code->entry,
				      code->entry);
			continue;
		}
		value_id id = inference->ssa.reaching.entry[each->id].value;
		claim.origin = ORIGIN_PARAMETER;
		if (id >= ROOT_COUNT)
			*inference_definition(inference, id) = claim;
	}
}

static uint64_t largest_target_size(const struct inference *inference, value_id id)
{
	const struct claim *definition = inference_definition(inference, id);
	uint64_t size = definition->kind == CLAIM_POINTER ? definition->type->size : 0;
	claims_for_each_assertion(assertion, &inference->claims, id)
		if (assertion->claim.kind == CLAIM_POINTER)
			size = MAX(size, assertion->claim.type->size);
	return size;
}

/* Two pointers to one type, a whole number of elements apart, show an array. */
static void note_arrays(struct inference *inference, value_id id)
{
	const struct claim *definition = inference_definition(inference, id),
			   *previous = definition;
	if (definition->kind == CLAIM_POINTER && definition->type->size &&
	    definition->index.stride && definition->index.stride % definition->type->size == 0)
		claims_note_array_of(&inference->claims, definition->type);
	/* Two pointers into something larger could be to two of its members. */
	uint64_t largest = largest_target_size(inference, id);
	claims_for_each_assertion(assertion, &inference->claims, id) {
		const struct claim *claim = &assertion->claim, *others[] = { definition, previous };
		if (claim->kind != CLAIM_POINTER || !claim->type->size)
			continue;
		for (size_t i = 0; claim->type->size == largest && i < ARRAY_SIZE(others); i++) {
			uint64_t step = indexing_of_step(wrapping_difference(claim->offset,
									     others[i]->offset))
						.stride;
			if (others[i]->type == claim->type && step && step % claim->type->size == 0)
				claims_note_array_of(&inference->claims, claim->type);
		}
		previous = claim;
	}
}

static void list_values(struct inference *inference)
{
	value_id end = (value_id)inference->ssa.values.all.count;
	inference->live_values.count = inference->phis_and_sums.count = 0;
	for (value_id id = ROOT_COUNT; id < end; id++)
		if (inference_value(inference, id)->is_live)
			vector_push(&inference->live_values, id);
	for (value_id id = end; id-- > ROOT_COUNT;) {
		enum value_kind kind = inference_value(inference, id)->kind;
		if (kind == VALUE_PHI || kind == VALUE_SUM)
			vector_push(&inference->phis_and_sums, id);
	}
}

static void run_rounds(struct inference *inference)
{
	struct claims *claims = &inference->claims;
	for (unsigned round = 0; round < MAX_ROUNDS; round++) {
		timestamp start = ++claims->now;
		size_t assertion_count = claims->assertions.count;
		vector_for_each(id, &inference->live_values) {
			if (is_stale(inference, *id))
				define(inference, *id);
			if (claims->of_values.items[*id].changed >= inference->last_round)
				note_arrays(inference, *id);
		}
		timestamp since = inference->last_round;
		inference->last_round = claims->now + 1;
		uses_assert_typed(inference, since);
		uses_assert_inputs(inference);
		/* Definitions in a loop can flip for ever, but assertions only grow. */
		inference->is_unsettled = claims->assertions.count > assertion_count;
		if (claims->now == start)
			break;
	}
}

static void allow_guesses(struct inference *inference)
{
	enum { MAX_VOID_LOADS = 256 };
	inference->may_guess = !inference->code.info.is_shared && !inference->idioms->is_type_safe;
	inference->void_loads.count = 0;
	for (value_id id = ROOT_COUNT; id < inference->ssa.values.all.count; id++) {
		struct value_claims *own = &inference->claims.of_values.items[id];
		if (own->is_doubtful)
			own->defined = 0;
		if (own->definition.kind == CLAIM_POINTER &&
		    own->definition.type->kind == SOURCE_VOID &&
		    own->definition.source_name.owner && own->assertion_count &&
		    inference->void_loads.count < MAX_VOID_LOADS)
			vector_push(&inference->void_loads, id);
	}
}

/* What follows from each guess is worked out before the next, which it may make needless. */
static void survey(struct inference *inference)
{
	enum { MAX_GUESSES = 64 }; /* each takes a few passes over the function */
	inference->resolver->survey_globals(inference);
	run_rounds(inference);
	unsigned guesses = 0;
	for (value_id id = ROOT_COUNT;
	     id < inference->ssa.values.all.count && guesses < MAX_GUESSES; id++)
		if (inference->resolver->survey_value(inference, id)) {
			run_rounds(inference);
			guesses++;
		}
}

void propagate(struct inference *inference)
{
	claims_reset(&inference->claims, inference->ssa.values.all.count);
	list_values(inference);
	uses_list_typed(inference);
	define_parameters(inference);
	variables_assert(inference);
	uses_assert_direct(inference);
	uses_assert_inputs(inference);
	inference->may_guess = false;
	inference->last_round = 0;
	run_rounds(inference);
	if (inference->code.info.lacks_variables) {
		survey(inference);
		return;
	}
	allow_guesses(inference);
	run_rounds(inference);
}

void propagate_again(struct inference *inference)
{
	run_rounds(inference);
}

static void define_with_operands(struct inference *inference, value_id id, unsigned depth)
{
	enum { MAX_DEPTH = 16 }; /* an argument is seldom more than a few phis from its source */
	struct values *values = &inference->ssa.values;
	struct value *value = values_get(values, id);
	if (id < ROOT_COUNT || value->is_live || depth == MAX_DEPTH)
		return;
	value->is_live = true;
	if (value->kind == VALUE_SUM) {
		define_with_operands(inference, value->left, depth + 1);
		define_with_operands(inference, value->right, depth + 1);
	}
	for (uint32_t i = 0; value->kind == VALUE_PHI && i < value->input_count; i++)
		define_with_operands(inference, values_inputs(values, value)[i].term.value,
				     depth + 1);
	if (is_stale(inference, id))
		define(inference, id);
}

void propagate_to(struct inference *inference, value_id id)
{
	define_with_operands(inference, id, 0);
}
