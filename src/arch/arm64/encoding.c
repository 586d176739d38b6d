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

void arm64_lower_computation(uint32_t word, struct instruction *instruction)
{
	emit(instruction, OP_COMPUTE, register_or_zero(word, RD), register_or_zero(word, RN),
	     NO_REGISTER, operand_width(word));
}
