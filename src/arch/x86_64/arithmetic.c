/* The integer arithmetic that pointers and indexes pass through, and comparisons. */
#include "arch/x86_64/lowering.h"

static void lower_lea(struct x86_lowering *lowering)
{
	struct instruction *instruction = lowering->instruction;
	const struct x86_operand *destination = &lowering->operands[0];
	struct memory_operand address = instruction->memory;
	instruction->memory =
		(struct memory_operand){ .base = NO_REGISTER, .index = NO_REGISTER, .scale = 1 };
	unsigned width = MIN(destination->width, lowering->decoded->address_width / 8U);
	if (width < 4)
		return;
	if (address.is_image_address) {
		emit_immediate(instruction, OP_ADDRESS, destination->id, NO_REGISTER,
			       address.displacement, width);
	} else if (address.base == NO_REGISTER && address.index == NO_REGISTER) {
		emit_constant(instruction, destination->id, address.displacement, width);
	} else {
		struct operation *sum = emit(instruction, OP_ADD, destination->id, address.base,
					     address.index, width);
		sum->scale = address.scale;
		sum->immediate = address.displacement;
	}
}

/* destination = source KIND immediate */
static struct operation *lower_with_immediate(struct x86_lowering *lowering,
					      enum operation_kind kind,
					      const struct x86_operand *source, int64_t immediate)
{
	const struct x86_operand *destination = &lowering->operands[0];
	register_id left = x86_read(lowering, source);
	struct operation *operation =
		emit_immediate(lowering->instruction, kind, x86_destination(destination), left,
			       immediate, destination->width);
	x86_write(lowering, destination);
	return operation;
}

static void lower_binary(struct x86_lowering *lowering, enum operation_kind kind)
{
	const struct x86_operand *destination = &lowering->operands[0];
	const struct x86_operand *source = &lowering->operands[1];
	if (source->kind == X86_IMMEDIATE) {
		lower_with_immediate(lowering, OP_ADD, destination,
				     kind == OP_ADD ? source->immediate : -source->immediate);
		return;
	}
	register_id left = x86_read(lowering, destination), right = x86_read(lowering, source);
	emit(lowering->instruction, right == NO_REGISTER ? OP_COMPUTE : kind,
	     x86_destination(destination), left, right, destination->width);
	x86_write(lowering, destination);
}

static void lower_negation(struct x86_lowering *lowering)
{
	const struct x86_operand *operand = &lowering->operands[0];
	register_id value = x86_read(lowering, operand);
	emit(lowering->instruction, OP_SUBTRACT, x86_destination(operand), NO_REGISTER, value,
	     operand->width);
	x86_write(lowering, operand);
}

static bool operands_are_one_register(const struct x86_lowering *lowering)
{
	return lowering->operands[0].id != NO_REGISTER &&
	       lowering->operands[0].id == lowering->operands[1].id;
}

static void lower_comparison(struct x86_lowering *lowering, enum operation_kind kind)
{
	struct instruction *instruction = lowering->instruction;
	const struct x86_operand *first = &lowering->operands[0], *second = &lowering->operands[1];
	register_id left = x86_read(lowering, first), right = x86_read(lowering, second);
	if (left == NO_REGISTER)
		return;
	if (second->kind == X86_IMMEDIATE)
		emit_immediate(instruction, kind, NO_REGISTER, left,
			       low_bytes(second->immediate, first->width), first->width);
	else if (kind == OP_TEST && left == right)
		emit_immediate(instruction, OP_COMPARE, NO_REGISTER, left, 0, first->width);
	else if (right != NO_REGISTER)
		emit(instruction, kind, NO_REGISTER, left, right, first->width);
}

/* A write of 8 or 16 bits leaves the rest of the register as it was. */
static bool is_partial_write(const struct x86_operand *destination)
{
	return destination->kind == X86_REGISTER && destination->width < 4;
}

static unsigned shift_count(const struct x86_lowering *lowering)
{
	return (unsigned)lowering->operands[1].immediate &
	       (lowering->operands[0].width == 8 ? 63 : 31);
}

/* The operations with a constant by which bit-fields are read and written. */
static bool lower_bits(struct x86_lowering *lowering)
{
	const struct x86_operand *first = &lowering->operands[0], *second = &lowering->operands[1];
	if (second->kind != X86_IMMEDIATE || x86_destination(first) == NO_REGISTER)
		return false;
	int64_t bits = low_bytes(second->immediate, first->width);
	switch (lowering->decoded->mnemonic) {
	case ZYDIS_MNEMONIC_OR:
	case ZYDIS_MNEMONIC_XOR:
		lower_with_immediate(lowering, OP_MODIFY, first, bits);
		return true;
	case ZYDIS_MNEMONIC_SHR:
	case ZYDIS_MNEMONIC_SAR:
		lower_with_immediate(
			lowering, OP_EXTRACT, first,
			low_bytes((int64_t)(UINT64_MAX << shift_count(lowering)), first->width))
			->is_signed = lowering->decoded->mnemonic == ZYDIS_MNEMONIC_SAR;
		return true;
	case ZYDIS_MNEMONIC_AND:
		lower_with_immediate(lowering, OP_MASK, first, bits);
		break;
	case ZYDIS_MNEMONIC_SHL:
		lower_with_immediate(lowering, OP_SCALE, first,
				     (int64_t)(1ULL << shift_count(lowering)));
		break;
	default:
		return false;
	}
	if (is_partial_write(first))
		emit(lowering->instruction, OP_MODIFY, first->id, first->id, NO_REGISTER,
		     first->width);
	return true;
}

bool x86_lower_arithmetic(struct x86_lowering *lowering)
{
	const struct x86_operand *first = &lowering->operands[0], *second = &lowering->operands[1];
	const struct x86_operand *third = &lowering->operands[2];
	ZydisMnemonic mnemonic = lowering->decoded->mnemonic;
	if (mnemonic == ZYDIS_MNEMONIC_CMP || mnemonic == ZYDIS_MNEMONIC_TEST) {
		lower_comparison(lowering, mnemonic == ZYDIS_MNEMONIC_CMP ? OP_COMPARE : OP_TEST);
		return true;
	}
	if (mnemonic == ZYDIS_MNEMONIC_LEA) {
		lower_lea(lowering);
		return true;
	}
	if (lower_bits(lowering))
		return true;
	if (is_partial_write(first))
		return false;
	if ((mnemonic == ZYDIS_MNEMONIC_XOR || mnemonic == ZYDIS_MNEMONIC_SUB) &&
	    operands_are_one_register(lowering)) {
		emit_constant(lowering->instruction, first->id, 0, first->width);
		return true;
	}

	if (mnemonic == ZYDIS_MNEMONIC_ADD || mnemonic == ZYDIS_MNEMONIC_SUB)
		lower_binary(lowering, mnemonic == ZYDIS_MNEMONIC_ADD ? OP_ADD : OP_SUBTRACT);
	else if (mnemonic == ZYDIS_MNEMONIC_AND && second->kind != X86_IMMEDIATE)
		lower_binary(lowering, OP_MASK);
	else if (mnemonic == ZYDIS_MNEMONIC_XOR && second->kind != X86_IMMEDIATE)
		lower_binary(lowering, OP_XOR);
	else if (mnemonic == ZYDIS_MNEMONIC_INC || mnemonic == ZYDIS_MNEMONIC_DEC)
		lower_with_immediate(lowering, OP_ADD, first,
				     mnemonic == ZYDIS_MNEMONIC_INC ? 1 : -1);
	else if (mnemonic == ZYDIS_MNEMONIC_NEG)
		lower_negation(lowering);

	else if (mnemonic == ZYDIS_MNEMONIC_IMUL && third->kind == X86_IMMEDIATE)
		lower_with_immediate(lowering, OP_SCALE, second, third->immediate);
	else
		return false;
	return true;
}
