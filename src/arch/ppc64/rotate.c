/* Rotations under a mask, as the shifts, extensions and masks that compilers mean by them. */
#include "arch/ppc64/encoding.h"

struct rotation {
	unsigned width, amount;
	uint64_t mask;
};

/* The ISA counts bits from the highest. A run whose ends are crossed wraps around. */
static uint64_t run_of_ones(unsigned first, unsigned last, unsigned bits)
{
	uint64_t from = ones(bits - first), to = ones(bits) & ~ones(bits - 1 - last);
	return first <= last ? from & to : from | to;
}

static unsigned doubleword_amount(uint32_t word)
{
	return field(word, 1, 1) << 5 | field(word, RB, 5);
}

static struct rotation rotation_of(uint32_t word)
{
	if (primary_opcode(word) != 30)
		return (struct rotation){ 4, field(word, RB, 5),
					  run_of_ones(field(word, 6, 5), field(word, 1, 5), 32) };
	enum { CLEARS_LEFT, CLEARS_RIGHT } opcode = field(word, 2, 2);
	unsigned amount = doubleword_amount(word),
		 edge = field(word, 5, 1) << 5 | field(word, 6, 5);
	uint64_t mask = opcode == CLEARS_RIGHT
				? run_of_ones(0, edge, 64)
				: run_of_ones(edge, opcode == CLEARS_LEFT ? 63 : 63 - amount, 64);
	return (struct rotation){ 8, amount, mask };
}

static void emit_mask(struct instruction *instruction, register_id result, register_id source,
		      uint64_t mask, unsigned width)
{
	if (mask == UINT8_MAX || mask == UINT16_MAX || mask == UINT32_MAX || mask == UINT64_MAX)
		emit_copy(instruction, result, source, (unsigned)__builtin_popcountll(mask) / 8);
	else
		emit_immediate(instruction, OP_MASK, result, source, (int64_t)mask, width);
}

static void emit_left_shift(struct instruction *instruction, register_id result, register_id source,
			    unsigned amount, unsigned width)
{
	emit_immediate(instruction, OP_SCALE, result, source, (int64_t)(1ULL << amount), width);
}

/* rlwinm, rldicl, rldicr and rldic */
static void lower_rotation(uint32_t word, struct instruction *instruction)
{
	struct rotation rotation = rotation_of(word);
	unsigned width = rotation.width, amount = rotation.amount, rest = 8 * width - amount;
	uint64_t mask = rotation.mask;
	register_id result = general(word, RA), source = general(word, RT);
	record(word, instruction);
	if (amount == 0) {
		emit_mask(instruction, result, source, mask, width);
	} else if (!(mask & ones(amount))) { /* no bit that came around is kept */
		if (mask >> amount != ones(rest)) {
			emit_mask(instruction, TEMPORARY, source, mask >> amount, width);
			source = TEMPORARY;
		}
		emit_left_shift(instruction, result, source, amount, width);
	} else if (!(mask >> amount)) { /* only such bits are kept */
		unsigned lowest = (unsigned)__builtin_ctzll(mask);
		emit_immediate(instruction, OP_EXTRACT, lowest ? TEMPORARY : result, source,
			       (int64_t)(mask << rest), width);
		if (lowest)
			emit_left_shift(instruction, result, TEMPORARY, lowest, width);
	} else {
		emit(instruction, OP_COMPUTE, result, source, NO_REGISTER, width);
	}
}

/* rlwimi and rldimi */
static void lower_insertion(uint32_t word, struct instruction *instruction)
{
	struct rotation rotation = rotation_of(word);
	record(word, instruction);
	emit(instruction, OP_MODIFY, general(word, RA), general(word, RA), general(word, RT),
	     rotation.width)
		->immediate = (int64_t)rotation.mask;
}

/* rlwnm, rldcl and rldcr */
static void lower_by_register(uint32_t word, struct instruction *instruction)
{
	record(word, instruction);
	emit(instruction, OP_COMPUTE, general(word, RA), general(word, RT), general(word, RB), 8);
}

/* srawi and sradi */
static void lower_signed_shift(uint32_t word, struct instruction *instruction)
{
	unsigned width = bit(word, 2) ? 8 : 4;
	record(word, instruction);
	emit_immediate(instruction, OP_EXTRACT, general(word, RA), general(word, RT),
		       (int64_t)(ones(8 * width) & ~ones(doubleword_amount(word))), width)
		->is_signed = true;
}

static void lower_extswsli(uint32_t word, struct instruction *instruction)
{
	record(word, instruction);
	emit_copy(instruction, TEMPORARY, general(word, RT), 4)->is_signed = true;
	emit_left_shift(instruction, general(word, RA), TEMPORARY, doubleword_amount(word), 8);
}

const struct encoding ppc64_rotate_encodings[] = {
	{ PRIMARY(20), lower_insertion },
	{ PRIMARY(21), lower_rotation },
	{ PRIMARY(23), lower_by_register },
	{ EXTENDED(30, 2, 3, 3), lower_insertion },
	{ EXTENDED(30, 2, 3, 4), lower_by_register },
	{ EXTENDED(30, 4, 1, 0), lower_rotation },
	{ EXTENDED(31, 2, 9, 445), lower_extswsli },
	{ PRIMARY(31), lower_signed_shift },
	{ 0, 0, ppc64_lower_unknown },
};
