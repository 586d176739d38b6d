#include "flow/ssa/slots.h"

struct extent {
	int64_t start, end;
};

static int compare_offsets(const void *left, const void *right)
{
	return COMPARE(*(const int64_t *)left, *(const int64_t *)right);
}

void slots_list_loaded(struct interpreter *interpreter)
{
	vector_for_each(value, &interpreter->values->all)
		if (value->kind == VALUE_LOAD && value->width >= SLOT_SIZE &&
		    value->address.value == ROOT_FRAME &&
		    !interpreter->code->instructions.items[value->at].memory.is_implicit_stack)
			vector_push(&interpreter->slots, value->address.offset);
	vector_sort(&interpreter->slots, compare_offsets);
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

void slots_drop_escaped(struct interpreter *interpreter, const struct reaching *reaching)
{
	/* The words whose address is taken, and the structs and arrays that live in the frame. */
	AUTO_VECTOR(struct extent) escaped = { 0 };
	vector_for_each(offset, &interpreter->escaped) {
		/* With no debug information, nothing tells where the object ends. */
		int64_t end = interpreter->code->info.function ? wrapping_sum(*offset, SLOT_SIZE)
							       : INT64_MAX;
		vector_push(&escaped, (struct extent){ *offset, end });
	}
	vector_for_each(variable, &interpreter->code->info.variables) {
		struct source_type *type = variable->type;
		struct term start;
		if (variable->is_tracked || variable->piece_size ||
		    (!source_type_is_record(type) && type->kind != SOURCE_ARRAY) ||
		    !reaching_frame_address(reaching, &variable->location, &start))
			continue;
		int64_t end = wrapping_sum(start.offset, (int64_t)type->size);
		vector_push(&escaped, (struct extent){ start.offset, end });
	}
	vector_sort(&escaped, compare_offsets);

	size_t kept = 0, passed = 0;
	int64_t free_from = INT64_MIN;
	vector_for_each(slot, &interpreter->slots) {
		for (; passed < escaped.count && escaped.items[passed].start <= *slot; passed++)
			free_from = MAX(free_from, escaped.items[passed].end);
		if (*slot >= free_from && (!kept || interpreter->slots.items[kept - 1] != *slot))
			interpreter->slots.items[kept++] = *slot;
	}
	interpreter->slots.count = kept;
}
