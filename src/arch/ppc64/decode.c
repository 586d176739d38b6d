/* From an instruction's one or two words to the table of its group. Each group has a file. */
#include "arch/ppc64/access.h"

static const struct encoding *table_of(uint32_t word)
{
	switch (primary_opcode(word)) {
	case 0 ... 3:
	case 16 ... 19:
		return ppc64_control_encodings;
	case 20 ... 23:
	case 30:
		return ppc64_rotate_encodings;
	case 4:
	case 59 ... 63:
		return ppc64_vector_encodings;
	default:
		return ppc64_integer_encodings;
	}
}

static void lower_paddi(uint32_t prefix, uint32_t word, struct instruction *instruction)
{
	int64_t amount = prefixed_immediate(prefix, word);
	if (is_pc_relative(prefix))
		emit_immediate(instruction, OP_ADDRESS, general(word, RT), NO_REGISTER,
			       pc_relative(instruction, amount), 8);
	else
		ppc64_emit_sum(instruction, general(word, RT), base_or_zero(word), amount);
}

static void lower(uint32_t prefix, uint32_t word, struct instruction *instruction)
{
	enum { PNOP = 0x07000000 };
	const struct access_form *form = ppc64_access_form(prefix, word);
	if (form)
		ppc64_lower_access(form, prefix, word, instruction);
	else if (!prefix)
		lower_from(table_of(word), word, instruction);
	else if (is_paddi(prefix, word))
		lower_paddi(prefix, word, instruction);
	else if (prefix == PNOP)
		instruction->is_padding = true;
	else if (prefix_kind(prefix) == PREFIX_VECTOR || prefix_kind(prefix) == PREFIX_MASKED)
		lower_from(ppc64_prefixed_vector_encodings, word, instruction);
	else
		ppc64_lower_unknown(word, instruction);
}

void ppc64_decode(const uint8_t *bytes, size_t size, uint64_t address,
		  struct instruction *instruction)
{
	instruction_begin(instruction, address);
	instruction->length = (uint8_t)MIN(size, PPC64_WORD_SIZE);
	if (size < PPC64_WORD_SIZE) {
		instruction->is_undecoded = true;
		return;
	}
	uint32_t word = word_at(bytes);
	if (!prefix_kind(word)) {
		lower(0, word, instruction);
	} else if (size < 2 * (size_t)PPC64_WORD_SIZE) {
		ppc64_lower_unknown(word, instruction);
	} else {
		lower(word, word_at(bytes + PPC64_WORD_SIZE), instruction);
		/* Data that only looks like a prefix must not swallow the instruction after it. */
		if (!instruction->is_undecoded)
			instruction->length += PPC64_WORD_SIZE;
	}
}
