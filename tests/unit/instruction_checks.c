#include "tests/unit/instruction_checks.h"

static bool is_register(register_id id)
{
	return id < REGISTER_COUNT || id == NO_REGISTER;
}

static const char *broken_operation_rule(const struct instruction *instruction)
{
	const struct memory_operand *memory = &instruction->memory;
	register_set defined = register_bit(FIRST_TEMPORARY) - 1;
	enum access_kind seen = ACCESS_NONE;
	for (unsigned i = 0; i < instruction->operation_count; i++) {
		const struct operation *operation = &instruction->operations[i];
		if (!is_register(operation->result) || !is_register(operation->left) ||
		    !is_register(operation->right))
			return "a register's number is out of range";
		if ((register_bit(operation->left) | register_bit(operation->right)) & ~defined)
			return "a temporary is read before it is set";
		if (register_bit(operation->result) & instruction->clobbers)
			return "a result is also a clobber";
		defined |= register_bit(operation->result);
		if (operation->kind == OP_LOAD)
			seen |= ACCESS_READ;
		if (operation->kind == OP_STORE || operation->kind == OP_STORE_CONSTANT)
			seen |= ACCESS_WRITE;
	}
	if (seen & ~memory->access)
		return "a load or store has no memory operand";
	if (memory->access & ACCESS_WRITE & ~seen)
		return "a write has no store";
	if (register_bit(instruction->target_register) & ~defined)
		return "the target is not set";
	return NULL;
}

const char *broken_rule(const struct instruction *instruction, size_t size)
{
	const struct memory_operand *memory = &instruction->memory;
	if (instruction->length == 0 || instruction->length > size)
		return "the length is out of range";
	if (instruction->operation_count > MAX_OPERATIONS)
		return "there are too many operations";
	if (!is_register(memory->base) || !is_register(memory->index) ||
	    !is_register(instruction->target_register))
		return "a register's number is out of range";
	if (memory->access && (memory->size == 0 || memory->scale == 0))
		return "the memory operand has no size or scale";
	return broken_operation_rule(instruction);
}
