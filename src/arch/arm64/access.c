#include "arch/arm64/access.h"

void access_set(struct instruction *instruction, enum access_kind access, register_id base,
		int64_t displacement, unsigned size)
{
	instruction->memory.access = access;
	instruction->memory.base = base;
	instruction->memory.displacement = displacement;
	instruction->memory.size = size;
}

void access_transfer(uint32_t word, struct instruction *instruction, struct transfer transfer,
		     enum register_field position, unsigned offset)
{
	bool is_vector = transfer.data == DATA_FLOAT || transfer.data == DATA_VECTOR;
	register_id id =
		is_vector ? vector_register(word, position) : register_or_zero(word, position);
	instruction->memory.data = transfer.data;
	if (transfer.access == ACCESS_READ) {
		emit_load(instruction, id, transfer.width)->immediate = offset;
		return;
	}
	if (id == NO_REGISTER && !is_vector) {
		if (transfer.width == instruction->memory.size) {
			emit_immediate(instruction, OP_STORE_CONSTANT, NO_REGISTER, NO_REGISTER, 0,
				       transfer.width);
			return;
		}
		id = TEMPORARY;
		emit_constant(instruction, id, 0, transfer.width);
	}
	emit_store(instruction, id, transfer.width)->immediate = offset;
}

void access_write_back(struct instruction *instruction, int64_t amount)
{
	register_id base = instruction->memory.base;
	instruction->memory.is_implicit_stack = base == ARM64_SP;
	emit_immediate(instruction, OP_ADD, base, base, amount, 8);
}
