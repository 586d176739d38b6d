#include "flow/demand.h"

typedef VECTOR(value_id) value_vector;

static void want(struct values *values, value_id id, value_vector *pending)
{
	struct value *value = values_get(values, id);
	if (value->is_wanted)
		return;
	value->is_wanted = true;
	if (value->kind == VALUE_SUM || value->kind == VALUE_MERGE || value->kind == VALUE_SCALED)
		vector_push(pending, id);
}

/* What is stored can tell a union's arms apart, but a spill is no member. */
static bool stores_pointer(const struct numbering *numbering, position at)
{
	const struct memory_operand *memory =
		&numbering->executor.code->instructions.items[at].memory;
	struct term address = numbering->operands.items[at].address;
	return memory->access == ACCESS_WRITE && memory->size >= SLOT_SIZE &&
	       !memory->is_implicit_stack &&
	       (address.value != ROOT_FRAME ||
		executor_slot_at(&numbering->executor, address.offset) == NO_HOLDER);
}

void demand_mark(struct numbering *numbering)
{
	struct values *values = &numbering->values;
	CLEANUP(vector_deinit) value_vector pending = { 0 };
	for (position at = 0; at < code_end(numbering->executor.code); at++) {
		const struct operands *operands = &numbering->operands.items[at];
		want(values, operands->address.value, &pending);
		want(values, operands->target.value, &pending);
		if (operands->data[0].value != UNDEFINED && stores_pointer(numbering, at)) {
			want(values, operands->data[0].value, &pending);
			want(values, operands->data[1].value, &pending);
		}
	}
	while (pending.count) {
		const struct value *value = values_get(values, vector_pop(&pending));
		if (value->kind == VALUE_SUM)
			want(values, value->right, &pending);
		/* What is subtracted may be a pointer. */
		if (value->kind == VALUE_SUM ||
		    (value->kind == VALUE_SCALED && value->constant == -1))
			want(values, value->left, &pending);
		for (uint32_t i = 0; value->kind == VALUE_MERGE && i < value->input_count; i++)
			want(values, values_inputs(values, value)[i].term.value, &pending);
	}
}
