#include "flow/supposition.h"

#include <limits.h>

/*
 * The way from a niche to a jump table's target has about ten values. A comparison is seldom more
 * than a few instructions before its branch.
 */
enum { MAX_EVALUATED_VALUES = 48, MAX_FLAGS_DISTANCE = 32 };

struct evaluation {
	const struct supposition *supposed;
	const struct procedure *procedure;
	unsigned budget;
};

static bool evaluate(struct evaluation *evaluation, struct term term, uint64_t *result);

static uint64_t extended(uint64_t number, unsigned width, bool is_signed)
{
	return (uint64_t)values_extend((int64_t)number, MIN(width, sizeof(number)), is_signed);
}

static const struct instruction *instruction_at(const struct evaluation *evaluation, position at)
{
	return &evaluation->procedure->code.instructions.items[at];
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
	const struct procedure *procedure = evaluation->procedure;
	struct term term = term_of(ROOT_ZERO, if_absent);
	if (id < FIRST_TEMPORARY)
		term = history_term_at(&procedure->numbering.history, id, at);
	else if (id != NO_REGISTER)
		term = procedure_operands(procedure, at)->data[0];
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
	const struct graph *graph = &evaluation->procedure->graph;
	const struct instruction *user = instruction_at(evaluation, at);
	if (user->control == CONTROL_BRANCH && user->operation_count)
		return at;
	for (unsigned distance = 0; distance < MAX_FLAGS_DISTANCE; distance++) {
		const struct block *block = graph_block_at(graph, at);
		if (at == block->first) {
			const struct block *above = &graph->blocks.items[block->dominator];
			if (block->predecessor_count != 1 || above->first == above->end)
				break;
			at = above->end;
		}
		if (instruction_at(evaluation, --at)->changes_flags)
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
	const struct binary *binary = evaluation->procedure->code.binary;
	uint64_t address;
	size_t size;
	struct slot slot;
	if (term_equal(load->address, evaluation->supposed->address)) {
		*result = evaluation->supposed->number;
		return load->width <= evaluation->supposed->size;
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
static bool evaluate_merge(struct evaluation *evaluation, const struct value *merge,
			   uint64_t *result)
{
	const struct merge_input *inputs =
		values_inputs(&evaluation->procedure->numbering.values, merge);
	bool holds;
	if (merge->input_count == 2 && inputs[0].from == inputs[1].from)
		return decide(evaluation, merge->at, &holds) &&
		       evaluate(evaluation, inputs[holds].term, result);
	const struct supposition *after = evaluation->supposed;
	struct supposition before = *after;
	bool is_agreed = merge->input_count;
	evaluation->supposed = &before;
	for (uint32_t i = 0; is_agreed && i < merge->input_count; i++) {
		uint64_t input;
		before.address = supposition_address_before(
			after, graph_block_at(&evaluation->procedure->graph, merge->at),
			inputs[i].from);
		is_agreed = before.address.value != UNDEFINED &&
			    evaluate(evaluation, inputs[i].term, &input) &&
			    (!i || input == *result);
		if (is_agreed)
			*result = input;
	}
	evaluation->supposed = after;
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
	const struct value *value = procedure_value(evaluation->procedure, term.value);
	uint64_t number = 0, other = 0;
	bool is_known = term.value == ROOT_ZERO || term.value == ROOT_IMAGE;
	if (!evaluation->budget)
		return false;
	evaluation->budget--;
	if (value->kind == VALUE_LOAD) {
		is_known = value->width && evaluate_load(evaluation, value, &number);
		number = is_known ? extended(number, value->width, value->is_signed) : 0;
	} else if (value->kind == VALUE_MERGE) {
		is_known = evaluate_merge(evaluation, value, &number);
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

bool supposition_evaluate(const struct supposition *supposed, struct term term, uint64_t *result)
{
	struct evaluation evaluation = { supposed, supposed->procedure, MAX_EVALUATED_VALUES };
	return evaluate(&evaluation, term, result);
}

bool supposition_decide(const struct supposition *supposed, position at, bool *holds)
{
	struct evaluation evaluation = { supposed, supposed->procedure, MAX_EVALUATED_VALUES };
	return decide(&evaluation, at, holds);
}

/* Whether the block makes the value, or an operand of its arithmetic. */
static bool is_made_in(const struct procedure *procedure, value_id id, const struct block *block,
		       unsigned depth)
{
	enum { MAX_ADDRESS_DEPTH = 6 }; /* an element of a nested array takes four */
	const struct value *value = procedure_value(procedure, id);
	if (value->kind != VALUE_SUM && value->kind != VALUE_SCALED && value->kind != VALUE_NARROW)
		return value->at - block->first < block->end - block->first;
	return depth == MAX_ADDRESS_DEPTH || is_made_in(procedure, value->left, block, depth + 1) ||
	       is_made_in(procedure, value->right, block, depth + 1);
}

struct term supposition_address_before(const struct supposition *supposed,
				       const struct block *block, position from)
{
	const struct procedure *procedure = supposed->procedure;
	if (!is_made_in(procedure, supposed->address.value, block, 0))
		return supposed->address;
	const struct value *merge = procedure_value(procedure, supposed->address.value);
	for (uint32_t i = 0;
	     merge->kind == VALUE_MERGE && merge->at == block->first && i < merge->input_count;
	     i++) {
		const struct merge_input *input =
			&values_inputs(&procedure->numbering.values, merge)[i];
		if (input->from == from)
			return term_plus(input->term, supposed->address.offset);
	}
	return term_of(UNDEFINED, 0);
}
