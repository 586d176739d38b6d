/* Branches, exceptions and system instructions. */
#include "arch/arm64/access.h"

static void go_to(struct instruction *instruction, enum control_kind control, int64_t words)
{
	instruction->control = control;
	instruction->target = (uint64_t)pc_relative(instruction, words * ARM64_INSTRUCTION_SIZE);
}

/* b and bl */
static void lower_jump(uint32_t word, struct instruction *instruction)
{
	go_to(instruction, bit(word, 31) ? CONTROL_CALL : CONTROL_JUMP, signed_field(word, 0, 26));
	instruction->changes_flags = bit(word, 31);
}

enum condition arm64_condition(unsigned code)
{
	static const enum condition conditions[16] = {
		CONDITION_EQUAL,	  CONDITION_NOT_EQUAL,	      CONDITION_ABOVE_OR_EQUAL,
		CONDITION_BELOW,	  CONDITION_NEGATIVE,	      CONDITION_NOT_NEGATIVE,
		CONDITION_OVERFLOW,	  CONDITION_NO_OVERFLOW,      CONDITION_ABOVE,
		CONDITION_BELOW_OR_EQUAL, CONDITION_GREATER_OR_EQUAL, CONDITION_LESS,
		CONDITION_GREATER,	  CONDITION_LESS_OR_EQUAL,    CONDITION_OTHER,
		CONDITION_OTHER,
	};
	return conditions[code];
}

static void lower_branch(uint32_t word, struct instruction *instruction)
{
	enum { FIRST_ALWAYS = 14 };
	unsigned code = field(word, 0, 4);
	go_to(instruction, code >= FIRST_ALWAYS ? CONTROL_JUMP : CONTROL_BRANCH,
	      signed_field(word, 5, 19));
	instruction->condition = arm64_condition(code);
}

/* cbz and cbnz compare for themselves, and leave the flags alone. */
static void lower_branch_on_zero(uint32_t word, struct instruction *instruction)
{
	go_to(instruction, CONTROL_BRANCH, signed_field(word, 5, 19));
	instruction->condition = bit(word, 24) ? CONDITION_NOT_EQUAL : CONDITION_EQUAL;
	register_id tested = register_or_zero(word, RD);
	if (tested != NO_REGISTER)
		emit_immediate(instruction, OP_COMPARE, NO_REGISTER, tested, 0,
			       operand_width(word));
}

/* cbgt and its like, of FEAT_CMPBR. */
static void lower_compare_and_branch(uint32_t word, struct instruction *instruction)
{
	go_to(instruction, CONTROL_BRANCH, signed_field(word, 5, 9));
}

/* retaasppc and retabsppc, of FEAT_PAuth_LR. */
static void lower_return(uint32_t word, struct instruction *instruction)
{
	(void)word;
	instruction->control = CONTROL_RETURN;
}

/* tbz and tbnz. Which bit is tested tells one bit-field from its neighbours. */
static void lower_branch_on_bit(uint32_t word, struct instruction *instruction)
{
	go_to(instruction, CONTROL_BRANCH, signed_field(word, 5, 14));
	instruction->condition = bit(word, 24) ? CONDITION_NOT_EQUAL : CONDITION_EQUAL;
	unsigned position = field(word, 31, 1) << 5 | field(word, 19, 5);
	register_id tested = register_or_zero(word, RD);
	if (tested != NO_REGISTER)
		emit_immediate(instruction, OP_TEST, NO_REGISTER, tested,
			       (int64_t)(1ULL << position), operand_width(word));
}

/* br, blr, ret and eret, with or without authentication. */
static void lower_indirect(uint32_t word, struct instruction *instruction)
{
	enum { JUMP, CALL } opcode = field(word, 21, 3);
	if (opcode != JUMP && opcode != CALL) {
		instruction->control = CONTROL_RETURN;
		return;
	}
	instruction->control = opcode == CALL ? CONTROL_INDIRECT_CALL : CONTROL_INDIRECT_JUMP;
	instruction->changes_flags = opcode == CALL;
	instruction->target_register = register_or_zero(word, RN);
}

static void lower_system_call(uint32_t word, struct instruction *instruction)
{
	/* The firmware's calling convention gives up x0 to x17. */
	bool is_for_the_kernel = field(word, 0, 2) == 1;
	instruction->clobbers = register_bit(is_for_the_kernel ? 1 : 18) - 1;
	instruction->traits = is_for_the_kernel ? TRAIT_ENTERS_KERNEL : 0;
}

/* Among them are bti and the signing of the link register, which change no value that counts. */
static void lower_hint(uint32_t word, struct instruction *instruction)
{
	enum { NOP = 0, WAIT_FOR_INTERRUPT = 3, CHECK_FEATURES = 40 } hint = field(word, 5, 7);
	instruction->is_padding = hint == NOP;
	if (hint == WAIT_FOR_INTERRUPT)
		instruction->traits = TRAIT_IDLES;
	if (hint == CHECK_FEATURES)
		instruction->clobbers = register_bit(16);
}

static void lower_unmasking(uint32_t word, struct instruction *instruction)
{
	(void)word;
	instruction->traits = TRAIT_ENABLES_INTERRUPTS;
}

/* dc zva and its kin, as in memset. The block's size is the core's choice, and nearly always 64. */
static void lower_zeroing(uint32_t word, struct instruction *instruction)
{
	access_set(instruction, ACCESS_WRITE, register_or_zero(word, RD), 0, 64);
	emit_store(instruction, NO_REGISTER, 64);
}

/* mrs and sysl */
static void lower_system_read(uint32_t word, struct instruction *instruction)
{
	enum { TPIDR_EL0 = 0xde82, TPIDR_EL1 = 0xc684, TPIDR_EL2 = 0xe682, SP_EL0 = 0xc208 };
	unsigned name = field(word, 5, 16);
	enum operation_kind kind = OP_COMPUTE;
	if (name == TPIDR_EL0)
		kind = OP_THREAD_POINTER;
	else if (name == TPIDR_EL1 || name == TPIDR_EL2)
		kind = OP_PER_CPU_BASE;
	else if (name == SP_EL0)
		kind = OP_CURRENT_TASK;
	emit(instruction, kind, register_or_zero(word, RD), NO_REGISTER, NO_REGISTER, 8);
}

/* msr, sys and the barriers. A few of them set the flags. */
static void lower_system_write(uint32_t word, struct instruction *instruction)
{
	enum { PROCESSOR_STATE = 4 };
	instruction->changes_flags = field(word, 12, 4) == PROCESSOR_STATE;
}

const struct encoding arm64_control_encodings[] = {
	{ 0x7c000000, 0x14000000, lower_jump },
	{ 0xff000000, 0x54000000, lower_branch },
	{ 0x7e000000, 0x34000000, lower_branch_on_zero },
	{ 0x7e000000, 0x36000000, lower_branch_on_bit },
	{ 0x7e000000, 0x74000000, lower_compare_and_branch },
	{ 0xffc0001f, 0x5500001f, lower_return },
	{ 0xfe1f0000, 0xd61f0000, lower_indirect },
	{ 0xffe0001c, 0xd4000000, lower_system_call },
	{ 0xff80001f, 0xd4000000, lower_trap }, /* brk, hlt */
	{ 0xfffff01f, 0xd503201f, lower_hint },
	{ 0xfffff0ff, 0xd50340ff, lower_unmasking }, /* msr daifclr */
	{ 0xffffffe0, 0xd51b4220, lower_unmasking }, /* msr daif */
	{ 0xffffffe0, 0xd50b7420, lower_zeroing },
	{ 0xffffffe0, 0xd50b7480, lower_zeroing }, /* dc gzva */
	{ 0xffe00000, 0xd5200000, lower_system_read },
	{ 0xffe00000, 0xd5000000, lower_system_write },
	{ 0, 0, arm64_lower_unknown },
};
