/* Vector and floating-point instructions. Compilers also move and pair pointers with these. */
#include "arch/x86_64/lowering.h"

enum vector_effect {
	EFFECT_COMPUTES,
	EFFECT_MOVES,	       /* the last operand's low lane becomes the first's */
	EFFECT_SETS_HIGH_LANE, /* the low lane comes from the operand before the source */
	EFFECT_INSERTS,	       /* either of those, as its immediate says */
	EFFECT_EXTRACTS,       /* a move, if its immediate is 0 */
	EFFECT_EXCLUSIVE_OR,
	EFFECT_CONVERTS_INTEGER,
};

/* An instruction and its AVX form. */
#define BOTH(name, effect) [ZYDIS_MNEMONIC_##name] = (effect), [ZYDIS_MNEMONIC_V##name] = (effect)

static enum vector_effect effect_of(ZydisMnemonic mnemonic)
{
	static const uint8_t effects[ZYDIS_MNEMONIC_MAX_VALUE + 1] = {
		BOTH(MOVD, EFFECT_MOVES),
		BOTH(MOVQ, EFFECT_MOVES),
		BOTH(MOVSS, EFFECT_MOVES),
		BOTH(MOVSD, EFFECT_MOVES),
		BOTH(MOVAPS, EFFECT_MOVES),
		BOTH(MOVAPD, EFFECT_MOVES),
		BOTH(MOVUPS, EFFECT_MOVES),
		BOTH(MOVUPD, EFFECT_MOVES),
		BOTH(MOVDQA, EFFECT_MOVES),
		BOTH(MOVDQU, EFFECT_MOVES),
		BOTH(MOVLPS, EFFECT_MOVES),
		BOTH(MOVLPD, EFFECT_MOVES),
		BOTH(MOVDDUP, EFFECT_MOVES),
		BOTH(MOVNTDQ, EFFECT_MOVES),
		BOTH(MOVNTPS, EFFECT_MOVES),
		BOTH(MOVNTPD, EFFECT_MOVES),
		BOTH(LDDQU, EFFECT_MOVES),
		[ZYDIS_MNEMONIC_VMOVDQA32] = EFFECT_MOVES,
		[ZYDIS_MNEMONIC_VMOVDQA64] = EFFECT_MOVES,
		[ZYDIS_MNEMONIC_VMOVDQU8] = EFFECT_MOVES,
		[ZYDIS_MNEMONIC_VMOVDQU16] = EFFECT_MOVES,
		[ZYDIS_MNEMONIC_VMOVDQU32] = EFFECT_MOVES,
		[ZYDIS_MNEMONIC_VMOVDQU64] = EFFECT_MOVES,
		[ZYDIS_MNEMONIC_VPBROADCASTQ] = EFFECT_MOVES,
		BOTH(MOVHPS, EFFECT_SETS_HIGH_LANE),
		BOTH(MOVHPD, EFFECT_SETS_HIGH_LANE),
		BOTH(MOVLHPS, EFFECT_SETS_HIGH_LANE),
		BOTH(PUNPCKLQDQ, EFFECT_SETS_HIGH_LANE),
		BOTH(UNPCKLPD, EFFECT_SETS_HIGH_LANE),
		BOTH(PINSRQ, EFFECT_INSERTS),
		[ZYDIS_MNEMONIC_VINSERTI128] = EFFECT_INSERTS,
		[ZYDIS_MNEMONIC_VINSERTF128] = EFFECT_INSERTS,
		BOTH(PEXTRQ, EFFECT_EXTRACTS),
		BOTH(PXOR, EFFECT_EXCLUSIVE_OR),
		BOTH(XORPS, EFFECT_EXCLUSIVE_OR),
		BOTH(XORPD, EFFECT_EXCLUSIVE_OR),
		BOTH(CVTSI2SD, EFFECT_CONVERTS_INTEGER),
		BOTH(CVTSI2SS, EFFECT_CONVERTS_INTEGER),
		[ZYDIS_MNEMONIC_FILD] = EFFECT_CONVERTS_INTEGER,
	};
	return (enum vector_effect)effects[mnemonic];
}

/* `kept` and `source` are the last two operands other than an immediate. */
static void lower_high_lane(struct x86_lowering *lowering, const struct x86_operand *kept,
			    const struct x86_operand *source)
{
	const struct x86_operand *destination = &lowering->operands[0];
	if (destination->kind == X86_MEMORY) {
		emit_store(lowering->instruction, NO_REGISTER, destination->width);
		return;
	}
	x86_read(lowering, source);
	if (kept->id == destination->id)
		lowering->instruction->clobbers = 0;
	else
		emit_copy(lowering->instruction, destination->id, kept->id, 8);
}

static void lower_conversion(struct x86_lowering *lowering, const struct x86_operand *source)
{
	struct instruction *instruction = lowering->instruction;
	const struct x86_operand *destination = &lowering->operands[0];
	if (source->kind == X86_MEMORY)
		instruction->memory.data = DATA_SIGNED;
	/* The source is an integer, so it is no operand of the floating-point operation. */
	x86_read(lowering, source);
	emit(instruction, OP_COMPUTE_FLOAT, destination->id, NO_REGISTER, NO_REGISTER,
	     destination->width);
}

static bool lower_effect(struct x86_lowering *lowering, enum vector_effect effect)
{
	const struct x86_operand *first = &lowering->operands[0];
	const struct x86_operand *source = &lowering->operands[lowering->operand_count - 1];
	bool names_high_lane = source->kind == X86_IMMEDIATE && source->immediate & 1;
	if (source->kind == X86_IMMEDIATE)
		source--;
	if (effect == EFFECT_INSERTS)
		effect = names_high_lane ? EFFECT_SETS_HIGH_LANE : EFFECT_MOVES;
	else if (effect == EFFECT_EXTRACTS && !names_high_lane)
		effect = EFFECT_MOVES;

	if (effect == EFFECT_MOVES)
		x86_move(lowering, first, source);
	else if (effect == EFFECT_SETS_HIGH_LANE)
		lower_high_lane(lowering, source - 1, source);
	else if (effect == EFFECT_CONVERTS_INTEGER)
		lower_conversion(lowering, source);
	else if (effect == EFFECT_EXCLUSIVE_OR && source->id != NO_REGISTER &&
		 source->id == source[-1].id)
		emit_constant(lowering->instruction, first->id, 0, 8);
	else
		return false;
	return true;
}

bool x86_lower_vector(struct x86_lowering *lowering)
{
	if (!lowering->has_vector_operand)
		return false;
	const ZydisDecodedInstruction *decoded = lowering->decoded;
	struct memory_operand *memory = &lowering->instruction->memory;
	if (memory->access && memory->data == DATA_PLAIN &&
	    decoded->meta.category != ZYDIS_CATEGORY_X87_ALU)
		memory->data = DATA_VECTOR;

	enum vector_effect effect = effect_of(decoded->mnemonic);
	bool is_masked = decoded->avx.mask.mode > ZYDIS_MASK_MODE_DISABLED;
	if (effect == EFFECT_COMPUTES || is_masked || !lower_effect(lowering, effect))
		x86_compute(lowering, lowering->has_float_operand ? OP_COMPUTE_FLOAT : OP_COMPUTE);
	return true;
}
