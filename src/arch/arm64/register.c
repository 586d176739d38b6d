/* Data processing on general registers. */
#include "arch/arm64/encoding.h"

/* The second operand of a sum: a register times a power of two. */
struct term {
	register_id id;
	uint32_t scale;
};

static void lower_two_sources(uint32_t word, struct instruction *instruction)
{
	emit(instruction, OP_COMPUTE, register_or_zero(word, RD), register_or_zero(word, RN),
	     register_or_zero(word, RM), operand_width(word));
}

static void lower_logic(uint32_t word, struct instruction *instruction)
{
	enum { MOVE_MASK = 0x7fe0ffe0, MOVE = 0x2a0003e0, AND_SETTING_FLAGS = 3 };
	enum { PLAIN_AND_MASK = 0x7fe0fc00, PLAIN_AND = 0x0a000000, PLAIN_ANDS = 0x6a000000 };
	enum { PLAIN_EOR = 0x4a000000 };
	if (field(word, 29, 2) == AND_SETTING_FLAGS)
		set_flags(word, instruction);
	register_id left = register_or_zero(word, RN), right = register_or_zero(word, RM);
	bool is_and = (word & PLAIN_AND_MASK) == PLAIN_AND || (word & PLAIN_AND_MASK) == PLAIN_ANDS;
	if ((word & MOVE_MASK) == MOVE)
		emit_copy_or_zero(instruction, register_or_zero(word, RD), right,
				  operand_width(word));
	else if ((is_and || (word & PLAIN_AND_MASK) == PLAIN_EOR) && left != NO_REGISTER &&
		 right != NO_REGISTER)
		emit(instruction, is_and ? OP_MASK : OP_XOR, register_or_zero(word, RD), left,
		     right, operand_width(word));
	else
		lower_two_sources(word, instruction);
}

static void emit_sum(uint32_t word, struct instruction *instruction, register_id result,
		     register_id left, struct term right)
{
	bool subtracts = bit(word, 30);
	unsigned width = operand_width(word);
	if (bit(word, 29)) {
		set_flags(word, instruction);
		if (subtracts && left != NO_REGISTER && right.scale == 1)
			emit(instruction, OP_COMPARE, NO_REGISTER, left, right.id, width);
	}
	if (result == NO_REGISTER)
		return;
	if (right.id == NO_REGISTER)
		emit_copy_or_zero(instruction, result, left, width);
	else
		emit(instruction, subtracts ? OP_SUBTRACT : OP_ADD, result, left, right.id, width)
			->scale = right.scale;
}

static void lower_shifted_sum(uint32_t word, struct instruction *instruction)
{
	unsigned amount = field(word, 10, 6);
	bool shifts_left = field(word, 22, 2) == 0;
	struct term right = { register_or_zero(word, RM), 1 };
	if (shifts_left && amount < 32) {
		right.scale <<= amount;
	} else {
		emit_immediate(instruction, OP_COMPUTE, TEMPORARY, right.id, amount,
			       operand_width(word));
		right.id = TEMPORARY;
	}
	emit_sum(word, instruction, register_or_zero(word, RD), register_or_zero(word, RN), right);
}

static void lower_extended_sum(uint32_t word, struct instruction *instruction)
{
	unsigned source_width = 1U << field(word, 13, 2);
	struct term right = { register_or_zero(word, RM), 1U << field(word, 10, 3) };
	if (right.id != NO_REGISTER && source_width < operand_width(word)) {
		emit_copy(instruction, TEMPORARY, right.id, source_width)->is_signed =
			bit(word, 15);
		right.id = TEMPORARY;
	}
	register_id result = bit(word, 29) ? register_or_zero(word, RD) : register_or_sp(word, RD);
	emit_sum(word, instruction, result, register_or_sp(word, RN), right);
}

static void lower_maybe_setting_flags(uint32_t word, struct instruction *instruction)
{
	instruction->changes_flags = bit(word, 29);
	lower_two_sources(word, instruction);
}

/* ccmp, ccmn, rmif and setf. The flags are those of no single comparison. */
static void lower_flags(uint32_t word, struct instruction *instruction)
{
	(void)word;
	instruction->changes_flags = true;
}

/* csel; and csinc, csinv and csneg, which alter the second choice. */
static void lower_selection(uint32_t word, struct instruction *instruction)
{
	bool inverts = bit(word, 30), increments = bit(word, 10);
	unsigned width = operand_width(word);
	register_id result = register_or_zero(word, RD);
	register_id left = register_or_zero(word, RN), right = register_or_zero(word, RM);
	/* The lowest bit inverts a condition, and the one in the word chooses `left`. */
	instruction->condition = arm64_condition(field(word, 12, 4) ^ 1);
	int64_t constant = 0;
	if (right == NO_REGISTER) {
		constant = low_bytes((int64_t)increments - inverts, width);
	} else if (inverts || increments) {
		emit_immediate(instruction, inverts ? OP_COMPUTE : OP_ADD, TEMPORARY, right,
			       !inverts, width);
		right = TEMPORARY;
	}
	if (left == NO_REGISTER && right == NO_REGISTER)
		emit(instruction, OP_COMPUTE, result, NO_REGISTER, NO_REGISTER, width);
	else
		emit(instruction, OP_SELECT, result, left, right, width)->immediate = constant;
}

/* madd, msub and their widening forms, with which compilers index an array of structs. */
static void lower_multiplication(uint32_t word, struct instruction *instruction)
{
	unsigned width = operand_width(word);
	register_id result = register_or_zero(word, RD), addend = register_or_zero(word, RA);
	register_id left = register_or_zero(word, RN), right = register_or_zero(word, RM);
	bool subtracts = bit(word, 15);
	if (left == NO_REGISTER || right == NO_REGISTER) {
		emit_copy_or_zero(instruction, result, addend, width);
	} else if (addend == NO_REGISTER && !subtracts) {
		emit(instruction, OP_MULTIPLY, result, left, right, width);
	} else {
		emit(instruction, OP_MULTIPLY, TEMPORARY, left, right, width);
		emit(instruction, subtracts ? OP_SUBTRACT : OP_ADD, result, addend, TEMPORARY,
		     width);
	}
}

/* irg, which only changes a pointer's tag. */
static void lower_random_tag(uint32_t word, struct instruction *instruction)
{
	emit_copy(instruction, register_or_sp(word, RD), register_or_sp(word, RN), 8);
}

/* addpt and subpt */
static void lower_checked_pointer_sum(uint32_t word, struct instruction *instruction)
{
	instruction->clobbers = register_bit(register_or_sp(word, RD));
}

const struct encoding arm64_register_encodings[] = {
	{ 0xbfe0e000, 0x9a002000, lower_checked_pointer_sum },
	{ 0x1f000000, 0x0a000000, lower_logic },
	{ 0x1f200000, 0x0b000000, lower_shifted_sum },
	{ 0x1fe00000, 0x0b200000, lower_extended_sum },
	{ 0x3fe00800, 0x1a800000, lower_selection },
	{ 0x7fe00000, 0x1b000000, lower_multiplication },
	{ 0xff600000, 0x9b200000, lower_multiplication },
	{ 0xff608000, 0x9b400000, lower_two_sources },	       /* smulh, umulh */
	{ 0x1fe0fc00, 0x1a000000, lower_maybe_setting_flags }, /* adc, sbc */
	{ 0x3fa00000, 0x3a000000, lower_flags },
	{ 0xffe0fc00, 0x9ac01000, lower_random_tag },
	{ 0x5fe00000, 0x1ac00000, lower_maybe_setting_flags }, /* divisions and shifts */
	{ 0xffff0000, 0xdac10000, lower_nothing }, /* a signed pointer points where it did */
	{ 0x7fff0000, 0x5ac00000, arm64_lower_computation },
	{ 0, 0, arm64_lower_unknown },
};
