#include "arch/arm64/encoding.h"

void arm64_lower_unknown(uint32_t word, struct instruction *instruction)
{
	instruction->is_undecoded = true;
	instruction->changes_flags = true;
	instruction->clobbers = (register_bit(ARM64_REGISTER_COUNT) - 1) & ~register_bit(ARM64_SP);
	bool is_load_or_store = bit(word, 27) && !bit(word, 25);
	if (is_load_or_store)
		instruction->clobbers |= register_bit(register_or_sp(word, RN));
}

void arm64_lower_nothing(uint32_t word, struct instruction *instruction)
{
	(void)word;
	(void)instruction;
}

void arm64_lower_trap(uint32_t word, struct instruction *instruction)
{
	(void)word;
	instruction->control = CONTROL_TRAP;
}

void arm64_lower_computation(uint32_t word, struct instruction *instruction)
{
	emit(instruction, OP_COMPUTE, register_or_zero(word, RD), register_or_zero(word, RN),
	     NO_REGISTER, operand_width(word));
}

void arm64_lower_from(const struct encoding *table, uint32_t word, struct instruction *instruction)
{
	while ((word & table->mask) != table->value)
		table++;
	table->lower(word, instruction);
}
