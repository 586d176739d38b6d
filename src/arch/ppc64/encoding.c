#include "arch/ppc64/encoding.h"

void ppc64_lower_unknown(uint32_t word, struct instruction *instruction)
{
	(void)word;
	instruction->is_undecoded = true;
	instruction->changes_flags = true;
	instruction->clobbers = REGISTER_RANGE(0, PPC64_REGISTER_COUNT - 1) &
				~(REGISTER_RANGE(PPC64_SP, PPC64_TOC) | REGISTER_BIT(PPC64_THREAD));
}

void ppc64_set_condition(struct instruction *instruction, unsigned number, bool value)
{
	static const enum condition conditions[4][2] = {
		{ CONDITION_GREATER_OR_EQUAL, CONDITION_LESS },
		{ CONDITION_LESS_OR_EQUAL, CONDITION_GREATER },
		{ CONDITION_NOT_EQUAL, CONDITION_EQUAL },
		{ CONDITION_OTHER, CONDITION_OTHER },
	};
	instruction->condition = conditions[number % 4][value];
	instruction->condition_set = (uint8_t)(number / 4);
}

void ppc64_emit_sum(struct instruction *instruction, register_id result, register_id source,
		    int64_t amount)
{
	if (source == NO_REGISTER)
		emit_constant(instruction, result, amount, 8);
	else if (amount == 0)
		emit_copy(instruction, result, source, 8);
	else
		emit_immediate(instruction, OP_ADD, result, source, amount, 8);
}
