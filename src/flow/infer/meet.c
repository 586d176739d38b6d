#include "flow/infer/meet.h"

#include "flow/infer/candidates.h"
#include "flow/infer/layout.h"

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

struct claim meet_inputs(const struct inference *inference, value_id phi)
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
