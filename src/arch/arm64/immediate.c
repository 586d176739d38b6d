/* Data processing with an immediate. */
#include "arch/arm64/encoding.h"

/* adr and adrp */
static void lower_address(uint32_t word, struct instruction *instruction)
{
	enum { PAGE = 4096 };
	int64_t distance = signed_field(word, 5, 19) * 4 + field(word, 29, 2);
	int64_t address = bit(word, 31) ? pc_relative(instruction, distance * PAGE) & -PAGE
					: pc_relative(instruction, distance);
	emit_immediate(instruction, OP_ADDRESS, register_or_zero(word, RD), NO_REGISTER, address,
		       8);
}

static void lower_sum(uint32_t word, struct instruction *instruction)
{
	bool subtracts = bit(word, 30), sets_flags = bit(word, 29);
	int64_t amount = (int64_t)field(word, 10, 12) << (bit(word, 22) ? 12 : 0);
	unsigned width = operand_width(word);
	register_id source = register_or_sp(word, RN);
	register_id result = sets_flags ? register_or_zero(word, RD) : register_or_sp(word, RD);
	if (sets_flags) {
		set_flags(word, instruction);
		emit_immediate(instruction, OP_COMPARE, NO_REGISTER, source,
			       low_bytes(subtracts ? amount : -amount, width), width);
	}
	if (result == NO_REGISTER)
		return;
	if (amount == 0)
		emit_copy(instruction, result, source, width);
	else
		emit_immediate(instruction, OP_ADD, result, source, subtracts ? -amount : amount,
			       width);
}

/* addg and subg, which also change the pointer's tag. */
static void lower_tagged_sum(uint32_t word, struct instruction *instruction)
{
	int64_t amount = (int64_t)field(word, 16, 6) * 16;
	emit_immediate(instruction, OP_ADD, register_or_sp(word, RD), register_or_sp(word, RN),
		       bit(word, 30) ? -amount : amount, 8);
}

/* A rotated run of ones, repeated to fill the register. 0 for a reserved encoding. */
static int64_t bit_mask(uint32_t word)
{
	unsigned size_code = field(word, 22, 1) << 6 | (field(word, 10, 6) ^ 0x3f);
	if (size_code < 2)
		return 0;
	unsigned size = 1U << (31 - __builtin_clz(size_code));
	unsigned rotation = field(word, 16, 6) % size, length = field(word, 10, 6) % size + 1;
	if (length == size)
		return 0;
	uint64_t run = ones(length);
	uint64_t mask = rotation ? (run >> rotation | run << (size - rotation)) & ones(size) : run;
	for (; size < 64; size *= 2)
		mask |= mask << size;
	return low_bytes((int64_t)mask, operand_width(word));
}

static void lower_logic(uint32_t word, struct instruction *instruction)
{
	enum { AND, OR, EXCLUSIVE_OR, AND_SETTING_FLAGS } opcode = field(word, 29, 2);
	int64_t mask = bit_mask(word);
	if (mask == 0) {
		arm64_lower_unknown(word, instruction);
		return;
	}
	unsigned width = operand_width(word);
	bool is_and = opcode == AND || opcode == AND_SETTING_FLAGS;
	register_id source = register_or_zero(word, RN), result = register_or_sp(word, RD);
	if (opcode == AND_SETTING_FLAGS) {
		set_flags(word, instruction);
		if (source != NO_REGISTER)
			emit_immediate(instruction, OP_TEST, NO_REGISTER, source, mask, width);
		if (result == ARM64_SP)
			return;
	}
	if (source == NO_REGISTER)
		emit_constant(instruction, result, is_and ? 0 : mask, width);
	else
		emit_immediate(instruction, is_and ? OP_MASK : OP_MODIFY, result, source, mask,
			       width);
}

/* movn, movz and movk */
static void lower_wide_move(uint32_t word, struct instruction *instruction)
{
	enum { INVERTED = 0, ZEROING = 2, KEEPING = 3 } opcode = field(word, 29, 2);
	unsigned shift = 16 * field(word, 21, 2), width = operand_width(word);
	int64_t value = (int64_t)((uint64_t)field(word, 5, 16) << shift);
	register_id result = register_or_zero(word, RD);
	if (opcode != KEEPING) {
		emit_constant(instruction, result, opcode == INVERTED ? ~value : value, width);
	} else if (result != NO_REGISTER) {
		emit_immediate(instruction, OP_MASK, TEMPORARY, result,
			       low_bytes((int64_t) ~(ones(16) << shift), width), width);
		emit_immediate(instruction, OP_ADD, result, TEMPORARY, value, width);
	}
}

/* result = the low `count` bits of the source, extended */
static void emit_low_bits(uint32_t word, struct instruction *instruction, register_id result,
			  unsigned count)
{
	bool is_signed = !bit(word, 30);
	register_id source = register_or_zero(word, RN);
	if (count == 8 || count == 16 || count == 32)
		emit_copy(instruction, result, source, count / 8)->is_signed = is_signed;
	else
		emit_immediate(instruction, is_signed ? OP_EXTRACT : OP_MASK, result, source,
			       (int64_t)ones(count), operand_width(word));
}

/* sbfm and ubfm: the shifts, extensions and extractions. */
static void lower_bit_field(uint32_t word, struct instruction *instruction)
{
	unsigned width = operand_width(word), bits = 8 * width;
	unsigned rotation = field(word, 16, 6) % bits, top = field(word, 10, 6) % bits;
	register_id result = register_or_zero(word, RD), source = register_or_zero(word, RN);
	if (source == NO_REGISTER) {
		emit_constant(instruction, result, 0, width);
	} else if (rotation == 0) {
		emit_low_bits(word, instruction, result, top + 1);
	} else if (top >= rotation) {
		emit_immediate(instruction, OP_EXTRACT, result, source,
			       (int64_t)(ones(top + 1) & ~ones(rotation)), width);
	} else {
		if (top + 1 < rotation) {
			emit_low_bits(word, instruction, TEMPORARY, top + 1);
			source = TEMPORARY;
		}
		emit_immediate(instruction, OP_SCALE, result, source,
			       (int64_t)(1ULL << (bits - rotation)), width);
	}
}

/* bfm keeps a part of its destination. */
static void lower_insertion(uint32_t word, struct instruction *instruction)
{
	unsigned width = operand_width(word), bits = 8 * width;
	unsigned rotation = field(word, 16, 6) % bits, top = field(word, 10, 6) % bits;
	uint64_t replaced =
		top >= rotation ? ones(top - rotation + 1) : ones(top + 1) << (bits - rotation);
	register_id result = register_or_zero(word, RD);
	emit(instruction, OP_MODIFY, result, result, register_or_zero(word, RN), width)->immediate =
		(int64_t)replaced;
}

const struct encoding arm64_immediate_encodings[] = {
	{ 0x1f000000, 0x10000000, lower_address },
	{ 0x1f800000, 0x11000000, lower_sum },
	{ 0xbfc00000, 0x91800000, lower_tagged_sum },
	{ 0x1f800000, 0x12000000, lower_logic },
	{ 0x7f800000, 0x32800000, arm64_lower_unknown },
	{ 0x1f800000, 0x12800000, lower_wide_move },
	{ 0x3f800000, 0x13000000, lower_bit_field },
	{ 0x7f800000, 0x33000000, lower_insertion },
	{ 0x7f800000, 0x13800000, arm64_lower_computation }, /* extr */
	{ 0x7ff00000, 0x11c00000, arm64_lower_computation }, /* minimum, maximum */
	{ 0, 0, arm64_lower_unknown },
};
