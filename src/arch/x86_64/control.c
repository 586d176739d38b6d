/* Branches, calls, returns and traps. */
#include "arch/x86_64/lowering.h"

enum condition x86_condition(const ZydisDecodedInstruction *decoded)
{
	static const enum condition conditions[16] = {
		CONDITION_OVERFLOW,	  CONDITION_NO_OVERFLOW,
		CONDITION_BELOW,	  CONDITION_ABOVE_OR_EQUAL,
		CONDITION_EQUAL,	  CONDITION_NOT_EQUAL,
		CONDITION_BELOW_OR_EQUAL, CONDITION_ABOVE,
		CONDITION_NEGATIVE,	  CONDITION_NOT_NEGATIVE,
		CONDITION_OTHER,	  CONDITION_OTHER,
		CONDITION_LESS,		  CONDITION_GREATER_OR_EQUAL,
		CONDITION_LESS_OR_EQUAL,  CONDITION_GREATER,
	};
	enum { CMOV = 0x4, SHORT_JUMP = 0x7, NEAR_JUMP = 0x8 } row = decoded->opcode >> 4;
	return row == CMOV || row == SHORT_JUMP || row == NEAR_JUMP
		       ? conditions[decoded->opcode & 0xf]
		       : CONDITION_OTHER;
}

static void lower_relative(struct instruction *instruction, const ZydisDecodedInstruction *decoded)
{
	instruction->target =
		instruction->address + decoded->length + (uint64_t)decoded->raw.imm[0].value.s;
	instruction->control = CONTROL_BRANCH;
	instruction->condition = x86_condition(decoded);
	switch (decoded->mnemonic) {
	case ZYDIS_MNEMONIC_CALL:
		instruction->control = CONTROL_CALL;
		instruction->changes_flags = true;
		break;
	case ZYDIS_MNEMONIC_JMP:
		instruction->control = CONTROL_JUMP;
		break;
	case ZYDIS_MNEMONIC_LOOP:
	case ZYDIS_MNEMONIC_LOOPE:
	case ZYDIS_MNEMONIC_LOOPNE:
		instruction->clobbers = register_bit(X86_RCX);
		break;
	case ZYDIS_MNEMONIC_XBEGIN:
		instruction->clobbers = register_bit(X86_RAX);
		break;
	default:
		break;
	}
}

bool x86_lower_direct_control(struct x86_lowering *lowering)
{
	const ZydisDecodedInstruction *decoded = lowering->decoded;
	if (decoded->raw.imm[0].is_relative) {
		lower_relative(lowering->instruction, decoded);
		return true;
	}
	if (decoded->meta.category == ZYDIS_CATEGORY_RET ||
	    decoded->meta.category == ZYDIS_CATEGORY_SYSRET) {
		lowering->instruction->control = CONTROL_RETURN;
		return true;
	}
	switch (decoded->mnemonic) {
	case ZYDIS_MNEMONIC_UD0:
	case ZYDIS_MNEMONIC_UD1:
	case ZYDIS_MNEMONIC_UD2:
	case ZYDIS_MNEMONIC_INT3:
		lowering->instruction->control = CONTROL_TRAP;
		return true;
	default:
		return false;
	}
}

bool x86_lower_control(struct x86_lowering *lowering)
{
	struct instruction *instruction = lowering->instruction;
	bool is_call = lowering->decoded->mnemonic == ZYDIS_MNEMONIC_CALL;
	if (!is_call && lowering->decoded->mnemonic != ZYDIS_MNEMONIC_JMP)
		return false;
	instruction->control = is_call ? CONTROL_INDIRECT_CALL : CONTROL_INDIRECT_JUMP;
	instruction->target_register = x86_read(lowering, &lowering->operands[0]);
	instruction->changes_flags = is_call;
	instruction->clobbers = 0;
	return true;
}
