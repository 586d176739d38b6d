#include "arch/ppc64/access.h"

register_id ppc64_data_register(const struct access_form *form, uint32_t word)
{
	unsigned number = field(word, RT, 5), even = number & ~1U;
	const unsigned ids[] = {
		[BANK_NONE] = NO_REGISTER,
		[BANK_R] = number,
		[BANK_R_PAIR] = even,
		[BANK_F] = PPC64_F0 + number,
		[BANK_F_PAIR] = PPC64_F0 + even,
		[BANK_V] = PPC64_V0 + number,
		[BANK_VS] = (bit(word, 0) ? PPC64_V0 : PPC64_F0) + number,
		[BANK_VS_DQ] = (bit(word, 3) ? PPC64_V0 : PPC64_F0) + number,
		[BANK_VS_PREFIXED] = (bit(word, 26) ? PPC64_V0 : PPC64_F0) + number,
		[BANK_VS_PAIR] = (bit(word, RT) ? PPC64_V0 : PPC64_F0) + even,
	};
	return (register_id)ids[form->bank];
}

static void set_address(const struct access_form *form, uint32_t prefix, uint32_t word,
			struct instruction *instruction)
{
	struct memory_operand *memory = &instruction->memory;
	memory->base = base_or_zero(word);
	if (prefix && is_pc_relative(prefix)) {
		memory->base = NO_REGISTER;
		memory->is_image_address = true;
		memory->displacement = pc_relative(instruction, prefixed_immediate(prefix, word));
	} else if (prefix) {
		memory->displacement = prefixed_immediate(prefix, word);
	} else if (primary_opcode(word) != 31) {
		memory->displacement = signed_field(word & ~form->mask, 0, 16);
	} else if (form->traits & HASHES) {
		memory->displacement =
			8 * (int64_t)(field(word, 0, 1) << 5 | field(word, RT, 5)) - 512;
	} else if (!(form->traits & UNINDEXED)) {
		*(memory->base == NO_REGISTER ? &memory->base : &memory->index) = general(word, RB);
	}
}

static void transfer(const struct access_form *form, register_id id,
		     struct instruction *instruction)
{
	bool is_pair = form->bank == BANK_R_PAIR || form->bank == BANK_F_PAIR ||
		       form->bank == BANK_VS_PAIR;
	if (form->traits & OPAQUE) {
		access_opaquely(instruction);
		if (form->access & ACCESS_READ)
			instruction->clobbers = register_bit(id) * (is_pair ? 3 : 1);
	} else if (form->traits & SWAPS && form->access == ACCESS_READ) {
		emit_load(instruction, TEMPORARY, 8);
		emit_load(instruction, id, 8)->immediate = 8;
	} else if (form->traits & SWAPS) {
		emit_store(instruction, NO_REGISTER, 8);
		emit_store(instruction, id, 8)->immediate = 8;
	} else if (form->access == ACCESS_READ) {
		emit_load(instruction, id, form->size);
	} else {
		emit_store(instruction, id, form->size);
	}
}

static void update_base(struct instruction *instruction)
{
	struct memory_operand *memory = &instruction->memory;
	memory->is_implicit_stack = memory->base == PPC64_SP;
	emit(instruction, OP_ADD, memory->base, memory->base, memory->index, 8)->immediate =
		memory->displacement;
}

void ppc64_lower_access(const struct access_form *form, uint32_t prefix, uint32_t word,
			struct instruction *instruction)
{
	struct memory_operand *memory = &instruction->memory;
	memory->access = form->access;
	memory->size = form->size;
	memory->data = form->data;
	set_address(form, prefix, word, instruction);

	register_id id = ppc64_data_register(form, word);
	bool updates = form->traits & UPDATES;
	bool loads_index = form->access == ACCESS_READ && id == memory->index;
	if (updates && loads_index)
		update_base(instruction);
	transfer(form, id, instruction);
	if (updates && !loads_index)
		update_base(instruction);

	if (form->traits & ATOMIC)
		instruction->traits = TRAIT_ATOMIC;
	if (strchr(form->name, '.'))
		set_flags(instruction, 0);
}
