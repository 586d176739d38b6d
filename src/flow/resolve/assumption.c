#include "flow/resolve/assumption.h"

#include <limits.h>

/*
 * The way from a niche to a jump table's target has about ten values. A comparison is seldom more
 * than a few instructions before its branch.
 */
enum { MAX_EVALUATED_VALUES = 48, MAX_FLAGS_DISTANCE = 32 };

struct evaluation {
	const struct assumption *assumed;
	const struct inference *inference;
	unsigned budget;
};

static bool evaluate(struct evaluation *evaluation, struct term term, uint64_t *result);

static uint64_t extended(uint64_t number, unsigned width, bool is_signed)
{
	return (uint64_t)values_extend((int64_t)number, MIN(width, sizeof(number)), is_signed);
}

static const struct instruction *instruction_at(const struct evaluation *evaluation, position at)
{
	return &evaluation->inference->code.instructions.items[at];
}

static const struct operation *find_operation(const struct instruction *instruction,
					      enum operation_kind kind)
{
	for (unsigned i = 0; i < instruction->operation_count; i++)
		if (instruction->operations[i].kind == kind)
			return &instruction->operations[i];
	return NULL;
}

static bool evaluate_source(struct evaluation *evaluation, position at, register_id id,
			    int64_t if_absent, uint64_t *result)
{
	const struct inference *inference = evaluation->inference;
	struct term term = term_of(ROOT_ZERO, if_absent);
	if (id < FIRST_TEMPORARY)
		term = reaching_term_at(&inference->ssa.reaching, id, at);
	else if (id != NO_REGISTER)
		term = inference_operands(inference, at)->data[0];
	return evaluate(evaluation, term, result);
}

static bool evaluate_sources(struct evaluation *evaluation, position at,
			     const struct operation *operation, uint64_t *left, uint64_t *right)
{
	return operation && evaluate_source(evaluation, at, operation->left, 0, left) &&
	       evaluate_source(evaluation, at, operation->right, operation->immediate, right);
}

static bool holds_after_comparing(enum condition condition, uint64_t left, uint64_t right,
				  unsigned width)
{
	/* With the operands in the highest bits, every width sets the flags as 64 bits do. */
	unsigned spare = CHAR_BIT * (unsigned)(sizeof(left) - MIN(width, sizeof(left)));
	left <<= spare;
	right <<= spare;
	bool is_less = (int64_t)left < (int64_t)right, is_negative = (int64_t)(left - right) < 0;
	const bool outcomes[] = {
		[CONDITION_EQUAL] = left == right,
		[CONDITION_NOT_EQUAL] = left != right,
		[CONDITION_NEGATIVE] = is_negative,
		[CONDITION_NOT_NEGATIVE] = !is_negative,
		[CONDITION_OVERFLOW] = is_less != is_negative,
		[CONDITION_NO_OVERFLOW] = is_less == is_negative,
		[CONDITION_GREATER] = !is_less && left != right,
		[CONDITION_GREATER_OR_EQUAL] = !is_less,
		[CONDITION_LESS] = is_less,
		[CONDITION_LESS_OR_EQUAL] = is_less || left == right,
		[CONDITION_ABOVE] = left > right,
		[CONDITION_ABOVE_OR_EQUAL] = left >= right,
		[CONDITION_BELOW] = left < right,
		[CONDITION_BELOW_OR_EQUAL] = left <= right,
	};
	return outcomes[condition];
}

/* The instruction whose outcome this one's condition is about, or NOWHERE. */
static position find_comparison(const struct evaluation *evaluation, position at)
{
	const struct cfg *cfg = &evaluation->inference->cfg;
	const struct instruction *user = instruction_at(evaluation, at);
	if (user->control == CONTROL_BRANCH && user->operation_count)
		return at;
	for (unsigned distance = 0; distance < MAX_FLAGS_DISTANCE; distance++) {
		const struct block *block = cfg_block_at(cfg, at);
		if (at == block->first) {
			const struct block *above = &cfg->blocks.items[block->dominator];
			if (block->predecessor_count != 1 || above->first == above->end)
				break;
			at = above->end;
		}
		if (changes_flags_of(instruction_at(evaluation, --at), user))
			return at;
	}
	return NOWHERE;
}

static bool decide(struct evaluation *evaluation, position user, bool *holds)
{
	enum condition condition = instruction_at(evaluation, user)->condition;
	position at = condition == CONDITION_OTHER ? NOWHERE : find_comparison(evaluation, user);
	if (at == NOWHERE)
		return false;
	const struct instruction *instruction = instruction_at(evaluation, at);
	condition = condition_after(instruction, instruction_at(evaluation, user));
	const struct operation *test = find_operation(instruction, OP_COMPARE)
					       ?: find_operation(instruction, OP_TEST)
					       ?: find_operation(instruction, OP_MASK) ?: find_operation(instruction, OP_SUBTRACT);
	uint64_t left, right;
	if (!evaluate_sources(evaluation, at, test, &left, &right) || test->scale > 1)
		return false;
	*holds = test->kind == OP_TEST || test->kind == OP_MASK
			 ? holds_after_comparing(condition, left & right, 0, test->width)
			 : holds_after_comparing(condition, left, right, test->width);
	return true;
}

static bool evaluate_load(struct evaluation *evaluation, const struct value *load, uint64_t *result)
{
	const struct binary *binary = evaluation->inference->code.binary;
	uint64_t address;
	size_t size;
	struct slot slot;
	if (term_equal(load->address, evaluation->assumed->address)) {
		*result = evaluation->assumed->number;
		return load->width <= evaluation->assumed->size;
	}
	if (!evaluate(evaluation, load->address, &address) ||
	    binary_region_at(binary, address) != REGION_CONSTANT)
		return false;
	if (load->width >= sizeof(*result)) {
		if (!binary_slot_at(binary, address, &slot) || slot.import)
			return false;
		*result = slot.value;
		return true;
	}
	const uint8_t *bytes = binary_bytes_at(binary, address, &size);
	if (!bytes || size < load->width)
		return false;
	*result = 0;
	for (unsigned i = load->width; i--;)
		*result = *result << CHAR_BIT | bytes[i];
	return true;
}

/* Where each path has loaded from an address of its own, the addresses merge beside the values. */
static bool evaluate_phi(struct evaluation *evaluation, const struct value *phi, uint64_t *result)
{
	const struct phi_input *inputs = values_inputs(&evaluation->inference->ssa.values, phi);
	bool holds;
	if (phi->input_count == 2 && inputs[0].from == inputs[1].from)
		return decide(evaluation, phi->at, &holds) &&
		       evaluate(evaluation, inputs[holds].term, result);
	const struct assumption *after = evaluation->assumed;
	struct assumption before = *after;
	bool is_agreed = phi->input_count;
	evaluation->assumed = &before;
	for (uint32_t i = 0; is_agreed && i < phi->input_count; i++) {
		uint64_t input;
		before.address = assumption_address_before(
			after, cfg_block_at(&evaluation->inference->cfg, phi->at), inputs[i].from);
		is_agreed = before.address.value != UNDEFINED &&
			    evaluate(evaluation, inputs[i].term, &input) &&
			    (!i || input == *result);
		if (is_agreed)
			*result = input;
	}
	evaluation->assumed = after;
	return is_agreed;
}

static bool evaluate_logic(struct evaluation *evaluation, position at, uint64_t *result)
{
	const struct instruction *instruction = instruction_at(evaluation, at);
	const struct operation *logic = find_operation(instruction, OP_MASK) ?: find_operation(instruction, OP_XOR) ?: find_operation(instruction, OP_EXTRACT);
	uint64_t left, right;
	if (find_operation(instruction, OP_MODIFY) ||
	    !evaluate_sources(evaluation, at, logic, &left, &right))
		return false;
	*result = logic->kind == OP_XOR ? left ^ right : left & right;
	if (logic->kind == OP_EXTRACT && right) {
		/* Only an arithmetic shift is known to repeat the field's highest bit. */
		int shift = __builtin_ctzll(right);
		bool is_negative = left >> (63 - __builtin_clzll(right)) & 1;
		if (is_negative && !logic->is_signed)
			return false;
		*result = *result >> shift | (is_negative ? ~(right >> shift) : 0);
	}
	*result = extended(*result, logic->width, false);
	return true;
}

static bool evaluate(struct evaluation *evaluation, struct term term, uint64_t *result)
{
	const struct value *value = inference_value(evaluation->inference, term.value);
	uint64_t number = 0, other = 0;
	bool is_known = term.value == ROOT_ZERO || term.value == ROOT_IMAGE;
	if (!evaluation->budget)
		return false;
	evaluation->budget--;
	if (value->kind == VALUE_LOAD) {
		is_known = value->width && evaluate_load(evaluation, value, &number);
		number = is_known ? extended(number, value->width, value->is_signed) : 0;
	} else if (value->kind == VALUE_PHI) {
		is_known = evaluate_phi(evaluation, value, &number);
	} else if (value->kind == VALUE_MASKED || value->kind == VALUE_COMPUTED) {
		is_known = evaluate_logic(evaluation, value->at, &number);
	} else if (value->kind == VALUE_SUM) {
		is_known = evaluate(evaluation, term_of(value->left, 0), &number) &&
			   evaluate(evaluation, term_of(value->right, 0), &other);
		number += other;
	} else if (value->kind == VALUE_SCALED) {
		is_known = evaluate(evaluation, term_of(value->left, 0), &number);
		number *= (uint64_t)value->constant;
	} else if (value->kind == VALUE_NARROW) {
		/* The width is not kept, so only a number that no width changes is known. */
		is_known = evaluate(evaluation, term_of(value->left, 0), &number) &&
			   number <= (value->is_signed ? INT8_MAX : UINT8_MAX);
	}
	*result = number + (uint64_t)term.offset;
	return is_known;
}

bool assumption_evaluate(const struct assumption *assumed, struct term term, uint64_t *result)
{
	struct evaluation evaluation = { assumed, assumed->inference, MAX_EVALUATED_VALUES };
	return evaluate(&evaluation, term, result);
}

bool assumption_decide(const struct assumption *assumed, position at, bool *holds)
{
	struct evaluation evaluation = { assumed, assumed->inference, MAX_EVALUATED_VALUES };
	return decide(&evaluation, at, holds);
}

/* Whether the block makes the value, or an operand of its arithmetic. */
static bool is_made_in(const struct inference *inference, value_id id, const struct block *block,
		       unsigned depth)
{
	enum { MAX_ADDRESS_DEPTH = 6 }; /* an element of a nested array takes four */
	const struct value *value = inference_value(inference, id);
	if (value->kind != VALUE_SUM && value->kind != VALUE_SCALED && value->kind != VALUE_NARROW)
		return value->at - block->first < block->end - block->first;
	return depth == MAX_ADDRESS_DEPTH || is_made_in(inference, value->left, block, depth + 1) ||
	       is_made_in(inference, value->right, block, depth + 1);
}

struct term assumption_address_before(const struct assumption *assumed, const struct block *block,
				      position from)
{
	const struct inference *inference = assumed->inference;
	if (!is_made_in(inference, assumed->address.value, block, 0))
		return assumed->address;
	const struct value *phi = inference_value(inference, assumed->address.value);
	for (uint32_t i = 0;
	     phi->kind == VALUE_PHI && phi->at == block->first && i < phi->input_count; i++) {
		const struct phi_input *input = &values_inputs(&inference->ssa.values, phi)[i];
		if (input->from == from)
			return term_plus(input->term, assumed->address.offset);
	}
	return term_of(UNDEFINED, 0);
}
