/* Floating-point and Advanced SIMD data processing. Compilers also pair pointers with these. */
#include "arch/arm64/encoding.h"

/* Of a scalar floating-point operand. */
static unsigned float_width(uint32_t word)
{
	static const uint8_t widths[] = { 4, 8, 8, 2 };
	return widths[field(word, 22, 2)];
}

static void lower_vector_computation(uint32_t word, struct instruction *instruction)
{
	instruction->clobbers = register_bit(vector_register(word, RD));
}

/* Conversions and moves between a general and a floating-point register. */
static void lower_conversion(uint32_t word, struct instruction *instruction)
{
	enum { SIGNED_TO_FLOAT = 2, UNSIGNED_TO_FLOAT = 3, MOVE_TO_GENERAL = 6, MOVE_TO_FLOAT = 7 };
	unsigned opcode = field(word, 16, 3), width = operand_width(word);
	bool is_special = bit(word, 19); /* a move of the high lane, or fjcvtzs */
	if (opcode == MOVE_TO_FLOAT) {
		if (!is_special)
			emit_copy_or_zero(instruction, vector_register(word, RD),
					  register_or_zero(word, RN), width);
	} else if (opcode == MOVE_TO_GENERAL) {
		emit_copy(instruction, register_or_zero(word, RD),
			  is_special ? NO_REGISTER : vector_register(word, RN), width);
		instruction->changes_flags = bit(word, 20);
	} else if (opcode == SIGNED_TO_FLOAT || opcode == UNSIGNED_TO_FLOAT) {
		emit(instruction, OP_COMPUTE_FLOAT, vector_register(word, RD), NO_REGISTER,
		     NO_REGISTER, float_width(word));
	} else {
		emit(instruction, OP_COMPUTE_FLOAT, register_or_zero(word, RD),
		     vector_register(word, RN), NO_REGISTER, width);
	}
}

static void lower_float_move(uint32_t word, struct instruction *instruction)
{
	emit_copy(instruction, vector_register(word, RD), vector_register(word, RN),
		  float_width(word));
}

static void lower_one_float(uint32_t word, struct instruction *instruction)
{
	emit(instruction, OP_COMPUTE_FLOAT, vector_register(word, RD), vector_register(word, RN),
	     NO_REGISTER, float_width(word));
}

static void lower_two_floats(uint32_t word, struct instruction *instruction)
{
	emit(instruction, OP_COMPUTE_FLOAT, vector_register(word, RD), vector_register(word, RN),
	     vector_register(word, RM), float_width(word));
}

static void lower_float_comparison(uint32_t word, struct instruction *instruction)
{
	bool is_with_zero = !bit(word, 10) && bit(word, 3);
	emit(instruction, OP_COMPUTE_FLOAT, NO_REGISTER, vector_register(word, RN),
	     is_with_zero ? NO_REGISTER : vector_register(word, RM), float_width(word));
	instruction->changes_flags = true;
}

/* An element is named by its size, as the lowest set bit, and by its index above that. */
static unsigned element_of(uint32_t word)
{
	return field(word, 16, 5);
}

enum { LOW_DOUBLEWORD = 0x08, HIGH_LANE = 0x10 };

/* smov and umov */
static void lower_to_general(uint32_t word, struct instruction *instruction)
{
	unsigned element = element_of(word);
	bool is_first = element <= LOW_DOUBLEWORD && __builtin_popcount(element) == 1;
	emit_copy(instruction, register_or_zero(word, RD),
		  is_first ? vector_register(word, RN) : NO_REGISTER, is_first ? element : 8)
		->is_signed = is_first && !bit(word, 12);
}

/* dup and ins, from a general register. */
static void lower_from_general(uint32_t word, struct instruction *instruction)
{
	bool inserts = bit(word, 12);
	if (inserts && element_of(word) & HIGH_LANE)
		return;
	if (element_of(word) == LOW_DOUBLEWORD)
		emit_copy_or_zero(instruction, vector_register(word, RD),
				  register_or_zero(word, RN), 8);
	else
		lower_vector_computation(word, instruction);
}

/* dup of the low doubleword, into a vector or a scalar. */
static void lower_low_lane(uint32_t word, struct instruction *instruction)
{
	emit_copy(instruction, vector_register(word, RD), vector_register(word, RN), 8);
}

/* An orr of a register with itself is a move. */
static void lower_or(uint32_t word, struct instruction *instruction)
{
	if (field(word, RN, 5) == field(word, RM, 5))
		emit_copy(instruction, vector_register(word, RD), vector_register(word, RN),
			  bit(word, 30) ? 16 : 8);
	else
		lower_vector_computation(word, instruction);
}

/* scvtf and ucvtf between vector registers, whose source is an integer. */
static void lower_integer_in_vector(uint32_t word, struct instruction *instruction)
{
	emit(instruction, OP_COMPUTE, TEMPORARY, vector_register(word, RN), NO_REGISTER,
	     bit(word, 22) ? 8 : 4);
	emit(instruction, OP_COMPUTE_FLOAT, vector_register(word, RD), NO_REGISTER, NO_REGISTER,
	     bit(word, 22) ? 8 : 4);
}

static void lower_zero(uint32_t word, struct instruction *instruction)
{
	emit_constant(instruction, vector_register(word, RD), 0, 8);
}

const struct encoding arm64_vector_encodings[] = {
	{ 0x7f20fc00, 0x1e200000, lower_conversion },
	{ 0x7f200000, 0x1e000000, lower_conversion }, /* fixed point */
	{ 0xff3ffc00, 0x1e204000, lower_float_move },
	{ 0xff207c00, 0x1e204000, lower_one_float },
	{ 0xff203c00, 0x1e202000, lower_float_comparison },
	{ 0xff200c00, 0x1e200400, lower_float_comparison }, /* fccmp */
	{ 0xff200800, 0x1e200800, lower_two_floats },	    /* and fcsel */
	{ 0xff000000, 0x1f000000, lower_two_floats },	    /* with an addend */
	{ 0xdfbffc00, 0x5e21d800, lower_integer_in_vector },
	{ 0xbfe0ec00, 0x0e002c00, lower_to_general },
	{ 0xbfe0ec00, 0x0e000c00, lower_from_general },
	{ 0xfff08400, 0x6e100400, lower_nothing }, /* ins into the high lane */
	{ 0xeffffc00, 0x4e080400, lower_low_lane },
	{ 0xbfe0fc00, 0x0ea01c00, lower_or },
	{ 0xbfffffe0, 0x0f000400, lower_zero }, /* movi, by words */
	{ 0x9fffffe0, 0x0f00e400, lower_zero }, /* by bytes or doublewords */
	{ 0, 0, lower_vector_computation },
};
