#include "flow/ssa/slots.h"

/* The tables of terms have a cell for each block and slot. This keeps them under 128 MB. */
enum { MAX_CELLS = 1 << 22, MAX_SLOTS = 1024 };

struct extent {
	int64_t start, end;
};
typedef VECTOR(struct extent) extent_vector;

static int compare_offsets(const void *left, const void *right)
{
	return COMPARE(*(const int64_t *)left, *(const int64_t *)right);
}

static void list_loaded_slots(const struct values *values, struct interpreter *interpreter)
{
	vector_for_each(value, &values->all)
		if (value->kind == VALUE_LOAD && value->width >= SLOT_SIZE &&
		    value->address.value == ROOT_FRAME &&
		    !interpreter->code->instructions.items[value->at].memory.is_implicit_stack)
			vector_push(&interpreter->slots, value->address.offset);
	vector_sort(&interpreter->slots, compare_offsets);
}

/* A callee, or a store through a pointer, can change these. */
static void list_shared_extents(const struct ssa *ssa, extent_vector *extents)
{
	const struct interpreter *interpreter = &ssa->interpreter;
	vector_for_each(offset, &interpreter->exposed)
		vector_push(extents, (struct extent){ *offset, wrapping_sum(*offset, SLOT_SIZE) });
	vector_for_each(variable, &interpreter->code->info.variables) {
		struct source_type *type = variable->type;
		struct term address;
		if (variable->is_tracked || variable->piece_size ||
		    (!source_type_is_record(type) && type->kind != SOURCE_ARRAY) ||
		    !reaching_frame_address(&ssa->reaching, &variable->location, &address))
			continue;
		vector_push(extents,
			    (struct extent){ address.offset,
					     wrapping_sum(address.offset, (int64_t)type->size) });
	}
	vector_sort(extents, compare_offsets);
}

bool slots_may_exist(const struct code *code)
{
	register_id stack_pointer = code->arch->stack_pointer;
	vector_for_each(instruction, &code->instructions) {
		const struct memory_operand *memory = &instruction->memory;
		if (memory->base == stack_pointer && memory->access & ACCESS_READ &&
		    memory->size >= SLOT_SIZE && !memory->is_implicit_stack)
			return true;
		const struct operation *first = instruction->operations;
		if (instruction->operation_count && first->left == stack_pointer &&
		    first->result != stack_pointer)
			return true;
	}
	return false;
}

void slots_choose(struct ssa *ssa)
{
	struct interpreter *interpreter = &ssa->interpreter;
	list_loaded_slots(&ssa->values, interpreter);
	if (!interpreter->slots.count)
		return;
	reaching_build(&ssa->reaching, ssa);
	CLEANUP(vector_deinit) extent_vector shared = { 0 };
	list_shared_extents(ssa, &shared);

	size_t kept = 0, passed = 0;
	size_t limit = MIN(MAX_SLOTS, MAX_CELLS / ssa->cfg->order.count);
	int64_t free_from = INT64_MIN;
	vector_for_each(slot, &interpreter->slots) {
		for (; passed < shared.count && shared.items[passed].start <= *slot; passed++)
			free_from = MAX(free_from, shared.items[passed].end);
		if (*slot >= free_from && (!kept || interpreter->slots.items[kept - 1] != *slot))
			interpreter->slots.items[kept++] = *slot;
	}
	interpreter->slots.count = MIN(kept, limit);
	ssa->is_cut_short = kept > limit;
}
