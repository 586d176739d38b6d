/*
 * Zydis says which registers an instruction writes, and all of them start as clobbers. The
 * lowering then takes back those whose new value it can state.
 */
#include "arch/x86_64/lowering.h"

static bool changes_flags(const ZydisDecodedInstruction *decoded)
{
	const ZydisAccessedFlags *flags = decoded->cpu_flags;
	return flags && (flags->modified | flags->set_0 | flags->set_1 | flags->undefined);
}

/* Neither Intel nor AMD fuses a store, nor a comparison with two numbers in its encoding. */
static bool fuses(const struct x86_lowering *lowering)
{
	const ZydisDecodedInstruction *decoded = lowering->decoded;
	const struct memory_operand *memory = &lowering->instruction->memory;
	return !(memory->access & ACCESS_WRITE) && !memory->is_image_address &&
	       !(decoded->raw.disp.size && decoded->raw.imm[0].size);
}

static unsigned traits_of_mnemonic(const struct x86_lowering *lowering)
{
	switch (lowering->decoded->mnemonic) {
	case ZYDIS_MNEMONIC_CMP:
	case ZYDIS_MNEMONIC_TEST:
	case ZYDIS_MNEMONIC_ADD:
	case ZYDIS_MNEMONIC_SUB:
	case ZYDIS_MNEMONIC_AND:
	case ZYDIS_MNEMONIC_INC:
	case ZYDIS_MNEMONIC_DEC:
		return fuses(lowering) ? TRAIT_FUSES : 0;
	case ZYDIS_MNEMONIC_XCHG:
		return lowering->instruction->memory.access ? TRAIT_ATOMIC : 0;
	case ZYDIS_MNEMONIC_HLT:
	case ZYDIS_MNEMONIC_MWAIT:
	case ZYDIS_MNEMONIC_MWAITX:
		return TRAIT_IDLES;
	case ZYDIS_MNEMONIC_STI:
	case ZYDIS_MNEMONIC_POPFQ:
		return TRAIT_ENABLES_INTERRUPTS;
	case ZYDIS_MNEMONIC_SYSCALL:
	case ZYDIS_MNEMONIC_SYSENTER:
	case ZYDIS_MNEMONIC_INT:
		return TRAIT_ENTERS_KERNEL;
	default:
		return 0;
	}
}

static uint8_t traits_of(const struct x86_lowering *lowering)
{
	ZydisInstructionAttributes attributes = lowering->decoded->attributes;
	unsigned traits = traits_of_mnemonic(lowering);
	if (attributes & ZYDIS_ATTRIB_HAS_LOCK)
		traits |= TRAIT_ATOMIC;
	if (attributes & (ZYDIS_ATTRIB_HAS_REP | ZYDIS_ATTRIB_HAS_REPE | ZYDIS_ATTRIB_HAS_REPNE))
		traits |= TRAIT_REPEATS;
	return (uint8_t)traits;
}

/* What Zydis does not list as written. */
static register_set unlisted_clobbers(ZydisMnemonic mnemonic)
{
	switch (mnemonic) {
	case ZYDIS_MNEMONIC_SYSCALL:
	case ZYDIS_MNEMONIC_SYSENTER:
	case ZYDIS_MNEMONIC_INT:
	case ZYDIS_MNEMONIC_VMCALL:
	case ZYDIS_MNEMONIC_VMMCALL:
		return register_bit(X86_RAX);
	case ZYDIS_MNEMONIC_VZEROALL:
	case ZYDIS_MNEMONIC_FXRSTOR:
	case ZYDIS_MNEMONIC_FXRSTOR64:
	case ZYDIS_MNEMONIC_XRSTOR:
	case ZYDIS_MNEMONIC_XRSTOR64:
	case ZYDIS_MNEMONIC_XRSTORS:
	case ZYDIS_MNEMONIC_XRSTORS64:
		return X86_VECTOR_REGISTERS;
	default:
		return 0;
	}
}

static void lower(struct x86_lowering *lowering)
{
	struct instruction *instruction = lowering->instruction;
	instruction->clobbers |= unlisted_clobbers(lowering->decoded->mnemonic);
	if (!x86_lower_vector(lowering) && !x86_lower_move(lowering) &&
	    !x86_lower_arithmetic(lowering) && !x86_lower_control(lowering))
		x86_compute(lowering, OP_COMPUTE);
	for (unsigned i = 0; i < instruction->operation_count; i++)
		instruction->clobbers &= ~register_bit(instruction->operations[i].result);
	instruction->traits = traits_of(lowering);
}

/* Zydis takes some encodings of APX and AVX10 for those of the first Xeon Phi. */
bool x86_is_current(const ZydisDecodedInstruction *decoded)
{
	ZydisISAExt extension = decoded->meta.isa_ext;
	return decoded->encoding != ZYDIS_INSTRUCTION_ENCODING_MVEX &&
	       extension != ZYDIS_ISA_EXT_KNC && extension != ZYDIS_ISA_EXT_KNCE &&
	       extension != ZYDIS_ISA_EXT_KNCV;
}

bool x86_decode_known(const uint8_t *bytes, size_t size, struct instruction *instruction)
{
	ZydisDecoder decoder;
	ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
	ZydisDecoderContext context;
	ZydisDecodedInstruction decoded;
	if (ZYAN_FAILED(ZydisDecoderDecodeInstruction(&decoder, &context, bytes, size, &decoded)) ||
	    !x86_is_current(&decoded))
		return false;
	instruction->length = decoded.length;
	instruction->is_padding = decoded.mnemonic == ZYDIS_MNEMONIC_NOP;
	instruction->is_movable = !(decoded.attributes & ZYDIS_ATTRIB_IS_RELATIVE);

	/* Operands cost as much again to decode, and a quarter of all code needs none. */
	struct x86_lowering lowering;
	lowering.instruction = instruction;
	lowering.decoded = &decoded;
	if (instruction->is_padding || x86_lower_direct_control(&lowering))
		return true;
	ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
	if (decoded.operand_count &&
	    ZYAN_FAILED(ZydisDecoderDecodeOperands(&decoder, &context, &decoded, operands,
						   decoded.operand_count)))
		return false;
	instruction->changes_flags = changes_flags(&decoded);
	x86_take_operands(&lowering, operands);
	lower(&lowering);
	return true;
}
