/* Zydis's operands in neutral terms, and the reading and writing of them. */
#include "arch/x86_64/lowering.h"

static bool is_within(ZydisRegister name, ZydisRegister first, ZydisRegister last)
{
	return name >= first && name <= last;
}

static bool is_high_byte(ZydisRegister name)
{
	return is_within(name, ZYDIS_REGISTER_AH, ZYDIS_REGISTER_BH);
}

static register_id enclosing_register(ZydisRegister name)
{
	if (is_within(name, ZYDIS_REGISTER_AX, ZYDIS_REGISTER_R15))
		return (register_id)((name - ZYDIS_REGISTER_AX) % 16);
	if (is_within(name, ZYDIS_REGISTER_AL, ZYDIS_REGISTER_BL))
		return (register_id)(name - ZYDIS_REGISTER_AL);
	if (is_within(name, ZYDIS_REGISTER_AH, ZYDIS_REGISTER_R15B))
		return (register_id)(name - ZYDIS_REGISTER_AH);
	if (is_within(name, ZYDIS_REGISTER_XMM0, ZYDIS_REGISTER_ZMM31)) {
		unsigned number = (name - ZYDIS_REGISTER_XMM0) % 32;
		return number < 16 ? (register_id)(X86_XMM0 + number) : NO_REGISTER;
	}
	return NO_REGISTER;
}

static bool is_float(const ZydisDecodedOperand *operand)
{
	return operand->element_type >= ZYDIS_ELEMENT_TYPE_FLOAT16 &&
	       operand->element_type <= ZYDIS_ELEMENT_TYPE_FLOAT80;
}

static enum access_kind access_of(const ZydisDecodedOperand *operand)
{
	return (operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ ? ACCESS_READ : ACCESS_NONE) |
	       (operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE ? ACCESS_WRITE : ACCESS_NONE);
}

static void take_address(struct x86_lowering *lowering, const ZydisDecodedOperandMem *address)
{
	struct instruction *instruction = lowering->instruction;
	struct memory_operand *memory = &instruction->memory;
	memory->base = enclosing_register(address->base);
	memory->displacement = address->disp.value;
	if (address->index != ZYDIS_REGISTER_NONE && address->type != ZYDIS_MEMOP_TYPE_VSIB) {
		memory->index = enclosing_register(address->index);
		memory->scale = MAX(address->scale, 1);
		memory->index_is_narrow = lowering->decoded->address_width == 32;
	}
	if (address->base == ZYDIS_REGISTER_RIP || address->base == ZYDIS_REGISTER_EIP) {
		memory->is_image_address = true;
		memory->displacement = (int64_t)(instruction->address + instruction->length +
						 (uint64_t)address->disp.value);
	}
	if (address->segment == ZYDIS_REGISTER_FS)
		memory->segment = SEGMENT_THREAD;
	else if (address->segment == ZYDIS_REGISTER_GS)
		memory->segment = SEGMENT_PER_CPU;
}

/* The first one stands for the instruction: that is the destination of a string's copy. */
static void take_memory(struct x86_lowering *lowering, const ZydisDecodedOperand *operand)
{
	struct memory_operand *memory = &lowering->instruction->memory;
	ZydisInstructionCategory category = lowering->decoded->meta.category;
	bool is_stack_slot = operand->visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN &&
			     operand->mem.segment == ZYDIS_REGISTER_SS;
	if (memory->access != ACCESS_NONE || is_stack_slot)
		return;
	take_address(lowering, &operand->mem);
	if (operand->mem.type == ZYDIS_MEMOP_TYPE_AGEN || operand->mem.type == ZYDIS_MEMOP_TYPE_MIB)
		return;
	bool is_hint = category == ZYDIS_CATEGORY_PREFETCH || category == ZYDIS_CATEGORY_CLWB ||
		       category == ZYDIS_CATEGORY_PREFETCHWT1 ||
		       category == ZYDIS_CATEGORY_CLFLUSHOPT ||
		       category == ZYDIS_CATEGORY_CLDEMOTE ||
		       lowering->decoded->mnemonic == ZYDIS_MNEMONIC_CLFLUSH;
	memory->access = is_hint ? ACCESS_READ : access_of(operand);
	memory->size = is_hint ? 1 : MAX(operand->size / 8U, 1);
	if (is_float(operand))
		memory->data = operand->element_count == 1 ? DATA_FLOAT : DATA_VECTOR;
}

static void take_register(struct x86_lowering *lowering, const ZydisDecodedOperand *operand)
{
	ZydisRegister name = operand->reg.value;
	if (operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)
		lowering->instruction->clobbers |= register_bit(enclosing_register(name));
	lowering->has_vector_operand |= is_within(name, ZYDIS_REGISTER_ST0, ZYDIS_REGISTER_ZMM31);
}

static struct x86_operand neutral_operand(const ZydisDecodedOperand *operand)
{
	struct x86_operand neutral = {
		.id = NO_REGISTER,
		.width = operand->size / 8U,
		.is_read = operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ,
		.is_written = operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE,
	};
	if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER) {
		neutral.kind = X86_REGISTER;
		if (!is_high_byte(operand->reg.value))
			neutral.id = enclosing_register(operand->reg.value);
	} else if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY) {
		neutral.kind = X86_MEMORY;
	} else if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
		neutral.kind = X86_IMMEDIATE;
		neutral.immediate = operand->imm.value.s;
	}
	return neutral;
}

void x86_take_operands(struct x86_lowering *lowering, const ZydisDecodedOperand *operands)
{
	lowering->operand_count = 0;
	lowering->has_vector_operand = lowering->has_float_operand = false;
	for (unsigned i = 0; i < lowering->decoded->operand_count; i++) {
		const ZydisDecodedOperand *operand = &operands[i];
		if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER)
			take_register(lowering, operand);
		else if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
			take_memory(lowering, operand);
		lowering->has_float_operand |= is_float(operand);
		if (i < lowering->decoded->operand_count_visible &&
		    operand->encoding != ZYDIS_OPERAND_ENCODING_MASK)
			lowering->operands[lowering->operand_count++] = neutral_operand(operand);
	}
	for (size_t i = lowering->operand_count; i < ARRAY_SIZE(lowering->operands); i++)
		lowering->operands[i] = (struct x86_operand){ .id = NO_REGISTER };
}

register_id x86_read(struct x86_lowering *lowering, const struct x86_operand *operand)
{
	if (operand->kind != X86_MEMORY)
		return operand->id;
	emit_load(lowering->instruction, TEMPORARY, lowering->instruction->memory.size);
	return TEMPORARY;
}

register_id x86_destination(const struct x86_operand *operand)
{
	return operand->kind == X86_MEMORY ? TEMPORARY : operand->id;
}

void x86_write(struct x86_lowering *lowering, const struct x86_operand *operand)
{
	if (operand->kind == X86_MEMORY)
		emit_store(lowering->instruction, TEMPORARY, lowering->instruction->memory.size);
}

void x86_move(struct x86_lowering *lowering, const struct x86_operand *destination,
	      const struct x86_operand *source)
{
	struct instruction *instruction = lowering->instruction;
	if (destination->kind == X86_MEMORY)
		emit_store(instruction, source->id, instruction->memory.size);
	else if (source->kind == X86_MEMORY)
		emit_load(instruction, destination->id, instruction->memory.size);
	else
		emit_copy(instruction, destination->id, source->id,
			  MIN(destination->width, source->width));
}

void x86_compute(struct x86_lowering *lowering, enum operation_kind kind)
{
	struct instruction *instruction = lowering->instruction;
	const struct memory_operand *memory = &instruction->memory;
	if (memory->access & ACCESS_READ)
		emit_load(instruction, TEMPORARY, memory->size);

	/* Of more than two sources, the last two count. */
	register_id left = NO_REGISTER, right = NO_REGISTER;
	int64_t immediate = 0;
	for (unsigned i = 0; i < lowering->operand_count; i++) {
		const struct x86_operand *operand = &lowering->operands[i];
		register_id source = x86_destination(operand);
		if (operand->kind == X86_IMMEDIATE)
			immediate = operand->immediate;
		if (!operand->is_read || source == NO_REGISTER ||
		    (source == TEMPORARY && !(memory->access & ACCESS_READ)))
			continue;
		if (right != NO_REGISTER)
			left = right;
		*(left == NO_REGISTER ? &left : &right) = source;
	}

	const struct x86_operand *first = &lowering->operands[0];
	register_id result = first->is_written ? x86_destination(first) : NO_REGISTER;
	bool computes = result != NO_REGISTER || left != NO_REGISTER;
	if (computes)
		emit(instruction, kind, result, left, right, first->width)->immediate = immediate;
	if (memory->access & ACCESS_WRITE)
		emit_store(instruction, result == TEMPORARY ? TEMPORARY : NO_REGISTER,
			   memory->size);
}
