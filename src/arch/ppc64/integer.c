/* Arithmetic, logic and comparisons on general registers. */
#include "arch/ppc64/encoding.h"

/* The tenth bit of these opcodes only asks for a note of overflow. */
#define XO_FORM(extended) EXTENDED(31, 1, 9, extended)

/* addi and addis */
static void lower_immediate_sum(uint32_t word, struct instruction *instruction)
{
	ppc64_emit_sum(instruction, general(word, RT), base_or_zero(word),
		       signed_field(word, 0, 16) * (bit(word, 26) ? 0x10000 : 1));
}

/* addic and addic. */
static void lower_carrying_sum(uint32_t word, struct instruction *instruction)
{
	int64_t amount = signed_field(word, 0, 16);
	if (bit(word, 26)) {
		set_flags(instruction, 0);
		emit_immediate(instruction, OP_COMPARE, NO_REGISTER, general(word, RA), -amount, 8);
	}
	ppc64_emit_sum(instruction, general(word, RT), general(word, RA), amount);
}

static void lower_subfic(uint32_t word, struct instruction *instruction)
{
	emit_constant(instruction, TEMPORARY, signed_field(word, 0, 16), 8);
	emit(instruction, OP_SUBTRACT, general(word, RT), TEMPORARY, general(word, RA), 8);
}

static void lower_mulli(uint32_t word, struct instruction *instruction)
{
	emit_immediate(instruction, OP_SCALE, general(word, RT), general(word, RA),
		       signed_field(word, 0, 16), 8);
}

/* cmpi, cmpli, cmp and cmpl */
static void lower_comparison(uint32_t word, struct instruction *instruction)
{
	bool has_immediate = primary_opcode(word) != 31;
	unsigned width = bit(word, 21) ? 8 : 4;
	set_flags(instruction, field(word, 23, 3));
	instruction->compares_unsigned = has_immediate ? !bit(word, 26) : bit(word, 6);
	struct operation *comparison = emit(instruction, OP_COMPARE, NO_REGISTER, general(word, RA),
					    has_immediate ? NO_REGISTER : general(word, RB), width);
	if (has_immediate)
		comparison->immediate = instruction->compares_unsigned
						? field(word, 0, 16)
						: low_bytes(signed_field(word, 0, 16), width);
}

static int64_t logical_immediate(uint32_t word)
{
	return (int64_t)field(word, 0, 16) << (bit(word, 26) ? 16 : 0);
}

/* ori and xori, and their shifted forms. */
static void lower_modification(uint32_t word, struct instruction *instruction)
{
	register_id result = general(word, RA), source = general(word, RT);
	int64_t bits = logical_immediate(word);
	if (bits)
		emit_immediate(instruction, OP_MODIFY, result, source, bits, 8)->sets_bits =
			!bit(word, 27);
	else if (result != source)
		emit_copy(instruction, result, source, 8);
	else
		instruction->is_padding = true;
}

/* andi. and andis. */
static void lower_immediate_mask(uint32_t word, struct instruction *instruction)
{
	set_flags(instruction, 0);
	emit_immediate(instruction, OP_MASK, general(word, RA), general(word, RT),
		       logical_immediate(word), 8);
}

static void emit_arithmetic(uint32_t word, struct instruction *instruction,
			    enum operation_kind kind, register_id left, register_id right)
{
	record(word, instruction);
	emit(instruction, kind, general(word, RT), left, right, 8);
}

static void lower_sum(uint32_t word, struct instruction *instruction)
{
	emit_arithmetic(word, instruction, OP_ADD, general(word, RA), general(word, RB));
}

static void lower_difference(uint32_t word, struct instruction *instruction)
{
	emit_arithmetic(word, instruction, OP_SUBTRACT, general(word, RB), general(word, RA));
}

static void lower_negation(uint32_t word, struct instruction *instruction)
{
	emit_arithmetic(word, instruction, OP_SUBTRACT, NO_REGISTER, general(word, RA));
}

static void lower_product(uint32_t word, struct instruction *instruction)
{
	emit_arithmetic(word, instruction, OP_MULTIPLY, general(word, RA), general(word, RB));
}

static void lower_with_carry(uint32_t word, struct instruction *instruction)
{
	emit_arithmetic(word, instruction, OP_COMPUTE, general(word, RA), NO_REGISTER);
}

static void lower_arithmetic(uint32_t word, struct instruction *instruction)
{
	emit_arithmetic(word, instruction, OP_COMPUTE, general(word, RA), general(word, RB));
}

static void emit_logic(uint32_t word, struct instruction *instruction, enum operation_kind kind,
		       register_id right)
{
	record(word, instruction);
	emit(instruction, kind, general(word, RA), general(word, RT), right, 8);
}

static void lower_and(uint32_t word, struct instruction *instruction)
{
	emit_logic(word, instruction, OP_MASK, general(word, RB));
}

static void lower_xor(uint32_t word, struct instruction *instruction)
{
	emit_logic(word, instruction, OP_XOR, general(word, RB));
}

static void lower_logic(uint32_t word, struct instruction *instruction)
{
	emit_logic(word, instruction, OP_COMPUTE, general(word, RB));
}

static void lower_unary_logic(uint32_t word, struct instruction *instruction)
{
	emit_logic(word, instruction, OP_COMPUTE, NO_REGISTER);
}

/* An or of a register with itself is a move, and to itself a hint of the thread's priority. */
static void lower_or(uint32_t word, struct instruction *instruction)
{
	register_id source = general(word, RT);
	if (source != general(word, RB)) {
		lower_logic(word, instruction);
		return;
	}
	record(word, instruction);
	if (instruction->changes_flags)
		emit_immediate(instruction, OP_COMPARE, NO_REGISTER, source, 0, 8);
	if (source != general(word, RA))
		emit_copy(instruction, general(word, RA), source, 8);
}

/* extsh, extsb and extsw */
static void lower_extension(uint32_t word, struct instruction *instruction)
{
	unsigned width = bit(word, 7) ? 4 : bit(word, 6) ? 1 : 2;
	record(word, instruction);
	emit_copy(instruction, general(word, RA), general(word, RT), width)->is_signed = true;
}

static void lower_isel(uint32_t word, struct instruction *instruction)
{
	ppc64_set_condition(instruction, field(word, RC, 5), false);
	emit(instruction, OP_SELECT, general(word, RT), base_or_zero(word), general(word, RB), 8);
}

/* setb, setbc and their like */
static void lower_from_flags(uint32_t word, struct instruction *instruction)
{
	emit(instruction, OP_COMPUTE, general(word, RT), NO_REGISTER, NO_REGISTER, 8);
}

static void lower_as_rotation(uint32_t word, struct instruction *instruction)
{
	lower_from(ppc64_rotate_encodings, word, instruction);
}

static void lower_as_control(uint32_t word, struct instruction *instruction)
{
	lower_from(ppc64_control_encodings, word, instruction);
}

const struct encoding ppc64_integer_encodings[] = {
	{ PRIMARY(14), lower_immediate_sum },
	{ PRIMARY(15), lower_immediate_sum },
	{ X_FORM(31, 444), lower_or },
	{ PRIMARY(7), lower_mulli },
	{ PRIMARY(8), lower_subfic },
	{ PRIMARY(10), lower_comparison },
	{ PRIMARY(11), lower_comparison },
	{ PRIMARY(12), lower_carrying_sum },
	{ PRIMARY(13), lower_carrying_sum },
	{ 0xf0000000, 24U << 26, lower_modification },
	{ PRIMARY(28), lower_immediate_mask },
	{ PRIMARY(29), lower_immediate_mask },
	{ X_FORM(31, 0), lower_comparison },
	{ X_FORM(31, 32), lower_comparison },
	{ XO_FORM(266), lower_sum },
	{ XO_FORM(10), lower_sum },
	{ XO_FORM(40), lower_difference },
	{ XO_FORM(8), lower_difference },
	{ XO_FORM(104), lower_negation },
	{ XO_FORM(233), lower_product },
	{ XO_FORM(235), lower_product },
	{ 0xfc0003ba, 0x7c000190, lower_with_carry }, /* addze, addme, subfze, subfme */
	{ EXTENDED(31, 3, 3, 2), lower_arithmetic },  /* columns 8 to 11 */
	{ X_FORM(31, 28), lower_and },
	{ X_FORM(31, 316), lower_xor },
	{ X_FORM(31, 922), lower_extension },
	{ X_FORM(31, 954), lower_extension },
	{ X_FORM(31, 986), lower_extension },
	{ X_FORM(31, 824), lower_as_rotation },		/* srawi */
	{ EXTENDED(31, 2, 9, 413), lower_as_rotation }, /* sradi */
	{ EXTENDED(31, 2, 9, 445), lower_as_rotation }, /* extswsli */
	{ X_FORM(31, 794), lower_logic },		/* srad */
	{ 0xfc00073e, 0x7c000136, lower_unary_logic },	/* brw, brd, brh */
	{ COLUMN(31, 26), lower_unary_logic },		/* counts of bits */
	{ COLUMN(31, 24), lower_logic },
	{ COLUMN(31, 27), lower_logic },
	{ COLUMN(31, 28), lower_logic },
	{ COLUMN(31, 15), lower_isel },
	{ X_FORM(31, 128), lower_from_flags },
	{ 0xfc00073e, 0x7c000300, lower_from_flags },
	{ 0, 0, lower_as_control },
};
