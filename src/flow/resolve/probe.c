#include "flow/resolve/probe.h"

#include <string.h>

#include "flow/infer/candidates.h"
#include "types/signature.h"

struct probe memref_probe(const struct inference *inference, const struct memref *memref)
{
	const struct value *data = inference_value(inference, memref->data.value);
	struct probe probe = { .size = memref->size,
			       .data = inference->code.instructions.items[memref->at].memory.data,
			       .uses = data->uses,
			       .memref = memref,
			       .idioms = inference->idioms,
			       .memo = inference->search_memo };
	if (data->kind == VALUE_NARROW || data->kind == VALUE_SCALED)
		probe.uses |= USE_INTEGER;
	if (data->kind == VALUE_SUM || (memref->data.offset && memref->data.value != ROOT_ZERO))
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

static bool is_boolean(const struct inference *inference, value_id id, position at)
{
	struct claim claim = candidates_best(inference, term_of(id, 0), at);
	if (claim.kind != CLAIM_NONE || inference_value(inference, id)->kind != VALUE_ENTRY)
		return claim.kind == CLAIM_NUMBER && is_bool(claim.type);
	return has_only_bools_unlocated(source_type_signature(inference->code.info.function));
}

static bool has_two_values(const struct inference *inference, value_id id, position at)
{
	const struct value *value = inference_value(inference, id);
	while (value->kind == VALUE_SCALED || value->kind == VALUE_NARROW)
		value = inference_value(inference, id = value->left);
	if (value->kind == VALUE_MASKED)
		return __builtin_popcountll((uint64_t)value->constant) == 1;
	if (value->kind == VALUE_PHI && value->input_count == 2) {
		const struct phi_input *inputs = values_inputs(&inference->ssa.values, value);
		if (inputs[0].term.value == ROOT_ZERO && inputs[1].term.value == ROOT_ZERO)
			return true;
	}
	if (value->kind != VALUE_COMPUTED)
		return is_boolean(inference, id, at);
	/* A negated boolean, or the outcome of a comparison. */
	const struct instruction *maker = &inference->code.instructions.items[value->at];
	if (maker->operations->kind == OP_MODIFY && maker->operations->immediate == 1)
		return is_boolean(inference, values_widest(&inference->ssa.values, value->left),
				  at);
	return maker->operations->kind == OP_COMPUTE && !maker->changes_flags &&
	       (maker->operations->width == 1 || maker->operations->left == NO_REGISTER);
}

bool memref_has_two_way_index(const struct inference *inference, const struct memref *memref)
{
	const struct value *sum = inference_value(inference, memref->address.value);
	return sum->kind == VALUE_SUM && (has_two_values(inference, sum->left, memref->at) ||
					  has_two_values(inference, sum->right, memref->at));
}
