#include "flow/ssa/ssa.h"

/* The live values whose operands are yet to be marked. */
typedef VECTOR(value_id) value_vector;

static void mark(struct values *values, value_id id, value_vector *pending)
{
	struct value *value = values_get(values, id);
	if (value->is_live)
		return;
	value->is_live = true;
	if (value->kind == VALUE_SUM || value->kind == VALUE_PHI || value->kind == VALUE_SCALED)
		vector_push(pending, id);
}

/* What is stored can tell a union's arms apart, but a spill is no member. */
static bool stores_pointer(const struct ssa *ssa, position at)
{
	const struct memory_operand *memory = &ssa->interpreter.code->instructions.items[at].memory;
	struct term address = ssa->operands.items[at].address;
	return memory->access == ACCESS_WRITE && memory->size >= SLOT_SIZE &&
	       !memory->is_implicit_stack &&
	       (address.value != ROOT_FRAME ||
		interpreter_slot_at(&ssa->interpreter, address.offset) == NO_STORAGE);
}

void ssa_mark_live(struct ssa *ssa)
{
	struct values *values = &ssa->values;
	CLEANUP(vector_deinit) value_vector pending = { 0 };
	for (position at = 0; at < code_end(ssa->interpreter.code); at++) {
		const struct operands *operands = &ssa->operands.items[at];
		mark(values, operands->address.value, &pending);
		mark(values, operands->target.value, &pending);
		if (operands->data[0].value != UNDEFINED && stores_pointer(ssa, at)) {
			mark(values, operands->data[0].value, &pending);
			mark(values, operands->data[1].value, &pending);
		}
	}
	while (pending.count) {
		const struct value *value = values_get(values, vector_pop(&pending));
		if (value->kind == VALUE_SUM)
			mark(values, value->right, &pending);
		/* What is subtracted may be a pointer. */
		if (value->kind == VALUE_SUM ||
		    (value->kind == VALUE_SCALED && value->constant == -1))
			mark(values, value->left, &pending);
		for (uint32_t i = 0; value->kind == VALUE_PHI && i < value->input_count; i++)
			mark(values, values_inputs(values, value)[i].term.value, &pending);
	}
}
