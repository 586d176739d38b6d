#include "flow/touch.h"

#include <string.h>

#include "dwarf/signature.h"
#include "flow/candidates.h"

bool touch_find(const struct procedure *procedure, position at, unsigned half, struct touch *touch)
{
	const struct instruction *instruction = &procedure->code.instructions.items[at];
	const struct operands *operands = procedure_operands(procedure, at);
	bool is_pair = operands->data[1].value != UNDEFINED;
	uint32_t size = instruction->memory.size / (is_pair ? 2 : 1);
	*touch = (struct touch){ term_plus(operands->address, (int64_t)half * size),
				 operands->data[half], at, size };
	return operands->address.value != UNDEFINED && (!half || is_pair);
}

struct probe touch_probe(const struct procedure *procedure, const struct touch *touch)
{
	const struct value *data = procedure_value(procedure, touch->data.value);
	struct probe probe = { .size = touch->size,
			       .data = procedure->code.instructions.items[touch->at].memory.data,
			       .uses = data->uses,
			       .touch = touch };
	if (data->kind == VALUE_NARROW || data->kind == VALUE_SCALED)
		probe.uses |= USE_INTEGER;
	if (data->kind == VALUE_SUM || (touch->data.offset && touch->data.value != ROOT_ZERO))
		probe.uses |= USE_ADDEND;
	return probe;
}

static bool is_bool(const struct source_type *type)
{
	return type->name && (strcmp(type->name, "bool") == 0 || strcmp(type->name, "_Bool") == 0);
}

/*
 * LLVM locates a bool parameter by an expression with a mask, which makes no claim. An unclaimed
 * register holds that bool unless another integer parameter lacks a register too.
 */
static bool has_only_bools_unlocated(const struct signature *signature)
{
	bool has_bool = false;
	for (uint32_t i = 0; i < signature->parameter_count; i++) {
		const struct parameter *parameter = &signature->parameters[i];
		if (parameter->dwarf_register != NO_DWARF_REGISTER)
			continue;
		if (is_bool(parameter->type))
			has_bool = true;
		else if (parameter->type->kind == SOURCE_INTEGER)
			return false;
	}
	return has_bool;
}

static bool is_boolean(const struct procedure *procedure, value_id id, position at)
{
	struct claim claim = candidates_best(procedure, term_of(id, 0), at);
	if (claim.kind != CLAIM_NONE || procedure_value(procedure, id)->kind != VALUE_ENTRY)
		return claim.kind == CLAIM_NUMBER && is_bool(claim.type);
	return has_only_bools_unlocated(source_type_signature(procedure->code.info.function));
}

static bool has_two_values(const struct procedure *procedure, value_id id, position at)
{
	const struct value *value = procedure_value(procedure, id);
	while (value->kind == VALUE_SCALED || value->kind == VALUE_NARROW)
		value = procedure_value(procedure, id = value->left);
	if (value->kind == VALUE_MASKED)
		return __builtin_popcountll((uint64_t)value->constant) == 1;
	if (value->kind == VALUE_MERGE && value->input_count == 2) {
		const struct merge_input *inputs =
			values_inputs(&procedure->numbering.values, value);
		if (inputs[0].term.value == ROOT_ZERO && inputs[1].term.value == ROOT_ZERO)
			return true;
	}
	if (value->kind != VALUE_COMPUTED)
		return is_boolean(procedure, id, at);
	/* A negated boolean, or the outcome of a comparison. */
	const struct instruction *maker = &procedure->code.instructions.items[value->at];
	if (maker->operations->kind == OP_MODIFY && maker->operations->immediate == 1)
		return is_boolean(procedure,
				  values_widest(&procedure->numbering.values, value->left), at);
	return maker->operations->kind == OP_COMPUTE && !maker->changes_flags &&
	       (maker->operations->width == 1 || maker->operations->left == NO_REGISTER);
}

bool touch_has_two_way_index(const struct procedure *procedure, const struct touch *touch)
{
	const struct value *sum = procedure_value(procedure, touch->address.value);
	return sum->kind == VALUE_SUM && (has_two_values(procedure, sum->left, touch->at) ||
					  has_two_values(procedure, sum->right, touch->at));
}
