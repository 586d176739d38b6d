/*
 * Floating point, VMX and VSX. Compilers also keep and pair pointers in these registers. What is
 * tracked of each is its first doubleword, where a scalar lies.
 */
#include "arch/ppc64/encoding.h"

#define XX3_FORM(extended) EXTENDED(60, 3, 8, extended)
#define VX_FORM(extended) EXTENDED(4, 0, 11, extended)

static register_id floating(uint32_t word, enum register_field position)
{
	return (register_id)(PPC64_F0 + field(word, position, 5));
}

static register_id vsx(uint32_t word, enum register_field position)
{
	bool is_high = bit(word, position == RT ? 0 : position == RB ? 1 : 2);
	return (register_id)((is_high ? PPC64_V0 : PPC64_F0) + field(word, position, 5));
}

/* Many of these have a form that sets some flags, so all are taken to. */
static void clobber(struct instruction *instruction, register_set registers)
{
	instruction->clobbers = registers;
	instruction->changes_flags = true;
}

static void lower_to_general(uint32_t word, struct instruction *instruction)
{
	clobber(instruction, register_bit(general(word, RT)));
}

static void lower_to_floating(uint32_t word, struct instruction *instruction)
{
	clobber(instruction, register_bit(floating(word, RT)));
}

static void lower_to_pair(uint32_t word, struct instruction *instruction)
{
	clobber(instruction, (register_set)3 << floating(word, RT));
}

static void lower_to_vmx(uint32_t word, struct instruction *instruction)
{
	clobber(instruction, REGISTER_BIT(PPC64_V0 + field(word, RT, 5)));
}

static void lower_to_vsx(uint32_t word, struct instruction *instruction)
{
	clobber(instruction, register_bit(vsx(word, RT)));
}

/* xxspltiw and its like */
static void lower_wide_splat(uint32_t word, struct instruction *instruction)
{
	clobber(instruction,
		REGISTER_BIT((bit(word, 16) ? PPC64_V0 : PPC64_F0) + field(word, RT, 5)));
}

/* A matrix accumulator stands for four registers. */
static void lower_to_accumulator(uint32_t word, struct instruction *instruction)
{
	clobber(instruction, (register_set)0xf << (PPC64_F0 + 4 * field(word, 23, 3)));
}

static void emit_float(struct instruction *instruction, register_id result, register_id left,
		       register_id right)
{
	emit(instruction, OP_COMPUTE_FLOAT, result, left, right, 8);
}

static void lower_one_float(uint32_t word, struct instruction *instruction)
{
	instruction->changes_flags = bit(word, 0);
	emit_float(instruction, floating(word, RT), floating(word, RB), NO_REGISTER);
}

static void lower_float_arithmetic(uint32_t word, struct instruction *instruction)
{
	enum {
		ROOT = 22,
		RECIPROCAL = 24,
		PRODUCT = 25,
		RECIPROCAL_ROOT = 26
	} opcode = field(word, 1, 5);
	bool is_unary = opcode == ROOT || opcode == RECIPROCAL || opcode == RECIPROCAL_ROOT;
	instruction->changes_flags = bit(word, 0);
	emit_float(instruction, floating(word, RT), floating(word, opcode == PRODUCT ? RC : RB),
		   is_unary ? NO_REGISTER : floating(word, RA));
}

static void lower_float_comparison(uint32_t word, struct instruction *instruction)
{
	set_flags(instruction, field(word, 23, 3));
	emit_float(instruction, NO_REGISTER, floating(word, RA), floating(word, RB));
}

static void lower_fmr(uint32_t word, struct instruction *instruction)
{
	instruction->changes_flags = bit(word, 0);
	emit_copy(instruction, floating(word, RT), floating(word, RB), 8);
}

/* fcfid and its like, whose source is an integer. */
static void lower_from_integer(uint32_t word, struct instruction *instruction)
{
	instruction->changes_flags = bit(word, 0);
	emit(instruction, OP_COMPUTE, TEMPORARY, floating(word, RB), NO_REGISTER, 8);
	emit_float(instruction, floating(word, RT), NO_REGISTER, NO_REGISTER);
}

/* fctid and its like, whose result is one. */
static void lower_to_integer(uint32_t word, struct instruction *instruction)
{
	instruction->changes_flags = bit(word, 0);
	emit_float(instruction, TEMPORARY, floating(word, RB), NO_REGISTER);
	emit(instruction, OP_COMPUTE, floating(word, RT), NO_REGISTER, NO_REGISTER, 8);
}

static void lower_scalar_arithmetic(uint32_t word, struct instruction *instruction)
{
	emit_float(instruction, vsx(word, RT), vsx(word, RA), vsx(word, RB));
}

static void lower_scalar_comparison(uint32_t word, struct instruction *instruction)
{
	set_flags(instruction, field(word, 23, 3));
	emit_float(instruction, NO_REGISTER, vsx(word, RA), vsx(word, RB));
}

/* xxpermdi, where it takes the first doubleword from the same place. */
static void lower_vsx_copy(uint32_t word, struct instruction *instruction)
{
	emit_copy(instruction, vsx(word, RT), vsx(word, RA), 8);
}

/* xxlor and xscpsgndp of a register with itself are moves. */
static void lower_vsx_or(uint32_t word, struct instruction *instruction)
{
	if (vsx(word, RA) == vsx(word, RB))
		lower_vsx_copy(word, instruction);
	else
		lower_to_vsx(word, instruction);
}

/* mfvsrd and mfvsrwz */
static void lower_move_to_general(uint32_t word, struct instruction *instruction)
{
	emit_copy(instruction, general(word, RA), vsx(word, RT), bit(word, 7) ? 4 : 8);
}

static void lower_mfvsrld(uint32_t word, struct instruction *instruction)
{
	instruction->clobbers = register_bit(general(word, RA));
}

/* mtvsrd, mtvsrwa and mtvsrwz */
static void lower_move_from_general(uint32_t word, struct instruction *instruction)
{
	emit_copy(instruction, vsx(word, RT), general(word, RA), bit(word, 7) ? 4 : 8)->is_signed =
		!bit(word, 6);
}

static void lower_mtvsrdd(uint32_t word, struct instruction *instruction)
{
	ppc64_emit_sum(instruction, vsx(word, RT), base_or_zero(word), 0);
}

/* maddld, with which compilers index an array of structs. */
static void lower_maddld(uint32_t word, struct instruction *instruction)
{
	emit(instruction, OP_MULTIPLY, TEMPORARY, general(word, RA), general(word, RB), 8);
	emit(instruction, OP_ADD, general(word, RT), general(word, RC), TEMPORARY, 8);
}

const struct encoding ppc64_vector_encodings[] = {
	{ X_FORM(31, 51), lower_move_to_general },
	{ X_FORM(31, 115), lower_move_to_general },
	{ X_FORM(31, 307), lower_mfvsrld },
	{ X_FORM(31, 179), lower_move_from_general },
	{ X_FORM(31, 211), lower_move_from_general },
	{ X_FORM(31, 243), lower_move_from_general },
	{ X_FORM(31, 435), lower_mtvsrdd },
	{ X_FORM(31, 403), lower_to_vsx }, /* mtvsrws */
	{ X_FORM(31, 6), lower_to_vmx },   /* lvsl, which loads nothing */
	{ X_FORM(31, 38), lower_to_vmx },  /* lvsr */
	{ X_FORM(31, 177), lower_to_accumulator },

	/* Opcode 59 has the single-precision forms of 63's. */
	{ 0xec000020, 0xec000020, lower_float_arithmetic },
	{ 0xec0006fe, 0xec00069c, lower_from_integer },
	{ EXTENDED(59, 4, 2, 1), lower_to_accumulator },
	{ PRIMARY(59), lower_to_floating },
	{ X_FORM(63, 0), lower_float_comparison },
	{ X_FORM(63, 32), lower_float_comparison },
	{ X_FORM(63, 72), lower_fmr },
	{ COLUMN(63, 8), lower_one_float },	     /* signs and rounding */
	{ COLUMN(63, 12), lower_one_float },	     /* frsp */
	{ EXTENDED(63, 2, 4, 7), lower_to_integer }, /* columns 14 and 15 */
	{ EXTENDED(63, 2, 4, 1), lower_to_pair },    /* decimal */
	{ EXTENDED(63, 2, 4, 2), lower_to_vmx },     /* quadruple precision */
	{ PRIMARY(63), lower_to_floating },

	{ 0xfc000630, 0xf0000000, lower_scalar_arithmetic },
	{ XX3_FORM(35), lower_scalar_comparison },
	{ XX3_FORM(43), lower_scalar_comparison },
	{ XX3_FORM(10), lower_vsx_copy },
	{ XX3_FORM(42), lower_vsx_copy },
	{ XX3_FORM(146), lower_vsx_or },
	{ XX3_FORM(176), lower_vsx_or },
	{ 0xfc1e07fc, 0xf000056c, lower_to_general }, /* xsxexpdp, xsxsigdp */
	{ PRIMARY(60), lower_to_vsx },

	{ EXTENDED(4, 0, 6, 51), lower_maddld },
	{ EXTENDED(4, 1, 5, 24), lower_to_general },  /* maddhd, maddhdu */
	{ 0xfc00063f, 0x1000060d, lower_to_general }, /* vextublx and its like */
	{ 0xfc1e07ff, 0x10000602, lower_to_general }, /* vclzlsbb, vctzlsbb */
	{ 0xfc0807ff, 0x10080642, lower_to_general }, /* vextractbm, vcntmbb and their like */
	{ VX_FORM(1228), lower_to_general },	      /* vgnb */
	{ PRIMARY(4), lower_to_vmx },
	{ 0, 0, ppc64_lower_unknown },
};

const struct encoding ppc64_prefixed_vector_encodings[] = {
	{ PRIMARY(32), lower_wide_splat }, { PRIMARY(33), lower_to_vsx },
	{ PRIMARY(34), lower_to_vsx },	   { PRIMARY(59), lower_to_accumulator },
	{ 0, 0, ppc64_lower_unknown },
};
