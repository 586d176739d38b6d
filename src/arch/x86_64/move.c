/* Moves between general registers, memory and the stack. */
#include "arch/x86_64/lowering.h"

static void lower_mov(struct x86_lowering *lowering)
{
	struct instruction *instruction = lowering->instruction;
	const struct x86_operand *destination = &lowering->operands[0];
	const struct x86_operand *source = &lowering->operands[1];
	if (source->kind != X86_IMMEDIATE)
		x86_move(lowering, destination, source);
	else if (destination->kind == X86_MEMORY)
		emit_immediate(instruction, OP_STORE_CONSTANT, NO_REGISTER, NO_REGISTER,
			       source->immediate, destination->width);
	else if (destination->width >= 4)
		emit_constant(instruction, destination->id, source->immediate, destination->width);
}

static void lower_extension(struct x86_lowering *lowering, bool is_signed)
{
	struct instruction *instruction = lowering->instruction;
	if (instruction->memory.access)
		instruction->memory.data = is_signed ? DATA_SIGNED : DATA_UNSIGNED;
	x86_move(lowering, &lowering->operands[0], &lowering->operands[1]);
	instruction->operations[0].is_signed = is_signed;
}

static void lower_conditional_move(struct x86_lowering *lowering)
{
	const struct x86_operand *destination = &lowering->operands[0];
	register_id source = x86_read(lowering, &lowering->operands[1]);
	lowering->instruction->condition = x86_condition(lowering->decoded);
	emit(lowering->instruction, destination->width >= 4 ? OP_SELECT : OP_COMPUTE,
	     destination->id, destination->id, source, destination->width);
}

/* xchg, xadd and cmpxchg: a register receives the first operand's old value. */
static void lower_exchange(struct x86_lowering *lowering, ZydisMnemonic mnemonic)
{
	struct instruction *instruction = lowering->instruction;
	const struct x86_operand *place = &lowering->operands[0], *other = &lowering->operands[1];
	register_id replacement = other->id, receiver = other->id;
	if (place->kind == X86_MEMORY)
		emit_load(instruction, TEMPORARY, place->width);
	else
		emit_copy(instruction, TEMPORARY, place->id, place->width);

	if (mnemonic == ZYDIS_MNEMONIC_XADD) {
		replacement = SECOND_TEMPORARY;
		emit(instruction, place->width >= 4 ? OP_ADD : OP_COMPUTE, replacement, TEMPORARY,
		     other->id, place->width);
	} else if (mnemonic == ZYDIS_MNEMONIC_CMPXCHG) {
		receiver = X86_RAX;
	}

	if (place->kind == X86_MEMORY)
		emit_store(instruction, replacement, place->width);
	else if (mnemonic != ZYDIS_MNEMONIC_CMPXCHG)
		emit_copy(instruction, place->id, replacement, place->width);
	if (receiver != place->id)
		emit_copy(instruction, receiver, TEMPORARY, place->width);
}

static void touch_stack(struct instruction *instruction, enum access_kind access, register_id base,
			int64_t displacement, unsigned size)
{
	instruction->memory.access = access;
	instruction->memory.base = base;
	instruction->memory.displacement = displacement;
	instruction->memory.size = size;
	instruction->memory.is_implicit_stack = true;
}

/* The operand of `push 8(%rax)` is the place that it reads, since only that can have a type. */
static void lower_push(struct x86_lowering *lowering)
{
	struct instruction *instruction = lowering->instruction;
	const struct x86_operand *source = &lowering->operands[0];
	unsigned size = lowering->decoded->operand_width / 8U;
	if (source->kind == X86_MEMORY) {
		x86_read(lowering, source);
	} else {
		touch_stack(instruction, ACCESS_WRITE, X86_RSP, -(int64_t)size, size);
		if (source->kind == X86_IMMEDIATE)
			emit_immediate(instruction, OP_STORE_CONSTANT, NO_REGISTER, NO_REGISTER,
				       source->immediate, size);
		else
			emit_store(instruction, source->id, size);
	}
	emit_immediate(instruction, OP_ADD, X86_RSP, X86_RSP, -(int64_t)size, 8);
}

static void lower_pop(struct x86_lowering *lowering)
{
	struct instruction *instruction = lowering->instruction;
	const struct x86_operand *destination = &lowering->operands[0];
	unsigned size = lowering->decoded->operand_width / 8U;
	if (destination->kind == X86_MEMORY) {
		/* The processor forms this address after it has moved the stack pointer. */
		if (instruction->memory.base == X86_RSP)
			instruction->memory.displacement += size;
		emit_store(instruction, NO_REGISTER, size);
	} else {
		touch_stack(instruction, ACCESS_READ, X86_RSP, 0, size);
		emit_load(instruction, destination->id, size);
	}
	if (destination->id != X86_RSP)
		emit_immediate(instruction, OP_ADD, X86_RSP, X86_RSP, size, 8);
}

static void lower_leave(struct instruction *instruction)
{
	touch_stack(instruction, ACCESS_READ, X86_RBP, 0, 8);
	emit_immediate(instruction, OP_ADD, X86_RSP, X86_RBP, 8, 8);
	emit_load(instruction, X86_RBP, 8);
}

/* Zydis 4.0 does not list the pointers of a comparing string instruction as written. */
static void lower_string(struct x86_lowering *lowering)
{
	enum { OPCODE_MOVS = 0xa4, OPCODE_CMPS = 0xa6, WIDTH_BIT = 1 };
	struct instruction *instruction = lowering->instruction;
	struct memory_operand *memory = &instruction->memory;
	int opcode = lowering->decoded->opcode & ~WIDTH_BIT;
	memory->is_string = true;
	memory->source = NO_REGISTER;
	if (opcode == OPCODE_MOVS || opcode == OPCODE_CMPS)
		memory->source = memory->base == X86_RDI ? X86_RSI : X86_RDI;
	instruction->clobbers |= register_bit(memory->base) | register_bit(memory->source);
	x86_compute(lowering, OP_COMPUTE);
}

static bool lower_by_category(struct x86_lowering *lowering)
{
	switch (lowering->decoded->meta.category) {
	case ZYDIS_CATEGORY_PUSH:
		lower_push(lowering);
		return true;
	case ZYDIS_CATEGORY_POP:
		lower_pop(lowering);
		return true;
	case ZYDIS_CATEGORY_CMOV:
		lower_conditional_move(lowering);
		return true;
	case ZYDIS_CATEGORY_STRINGOP:
	case ZYDIS_CATEGORY_IOSTRINGOP:
		lower_string(lowering);
		return true;
	default:
		return false;
	}
}

bool x86_lower_move(struct x86_lowering *lowering)
{
	struct instruction *instruction = lowering->instruction;
	ZydisMnemonic mnemonic = lowering->decoded->mnemonic;
	switch (mnemonic) {
	case ZYDIS_MNEMONIC_MOV:
	case ZYDIS_MNEMONIC_MOVNTI:
		lower_mov(lowering);
		return true;
	case ZYDIS_MNEMONIC_MOVZX:
	case ZYDIS_MNEMONIC_MOVSX:
	case ZYDIS_MNEMONIC_MOVSXD:
		lower_extension(lowering, mnemonic != ZYDIS_MNEMONIC_MOVZX);
		return true;
	case ZYDIS_MNEMONIC_CDQE:
	case ZYDIS_MNEMONIC_CWDE:
		emit_copy(instruction, X86_RAX, X86_RAX, lowering->decoded->operand_width / 16U)
			->is_signed = true;
		return true;
	case ZYDIS_MNEMONIC_XCHG:
	case ZYDIS_MNEMONIC_XADD:
	case ZYDIS_MNEMONIC_CMPXCHG:
		lower_exchange(lowering, mnemonic);
		return true;
	case ZYDIS_MNEMONIC_LEAVE:
		lower_leave(instruction);
		return true;
	case ZYDIS_MNEMONIC_RDFSBASE:
	case ZYDIS_MNEMONIC_RDGSBASE:
		emit(instruction,
		     mnemonic == ZYDIS_MNEMONIC_RDFSBASE ? OP_THREAD_POINTER : OP_PER_CPU_BASE,
		     lowering->operands[0].id, NO_REGISTER, NO_REGISTER,
		     lowering->operands[0].width);
		return true;
	default:
		return lower_by_category(lowering);
	}
}
