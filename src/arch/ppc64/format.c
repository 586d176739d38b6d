/* Our text for accesses and paddi, many of which are newer than Capstone 4, and its for the rest.
 */
#include <inttypes.h>

#include "arch/common/capstone.h"
#include "arch/ppc64/access.h"

static void append_base(struct text *text, uint32_t word)
{
	text_append_format(text, "%s%u", general(word, RA) ? "r" : "", general(word, RA));
}

static void format_access(const struct access_form *form, uint32_t prefix, uint32_t word,
			  const struct memory_operand *memory, struct text *text)
{
	register_id data =
		form->traits & HASHES ? general(word, RB) : ppc64_data_register(form, word);
	text_append_format(text, "%s%s ", prefix ? "p" : "", form->name);
	if (form->bank >= BANK_VS)
		text_append_format(text, "vs%d, ", data - PPC64_F0);
	else if (data != NO_REGISTER)
		text_append_format(text, "%s, ", arch_ppc64le.register_name(data));

	if (memory->is_image_address) {
		text_append_format(text, "%#" PRIx64 "@pcrel", (uint64_t)memory->displacement);
	} else if (primary_opcode(word) == 31 && !(form->traits & HASHES)) {
		append_base(text, word);
		text_append_format(text, ", %s%u", form->access == ACCESS_READ_WRITE ? "" : "r",
				   general(word, RB));
	} else {
		text_append_format(text, "%" PRId64 "(", memory->displacement);
		append_base(text, word);
		text_append(text, ")");
	}
}

static void format_paddi(uint32_t prefix, uint32_t word, int64_t immediate, struct text *text)
{
	if (is_pc_relative(prefix)) {
		text_append_format(text, "pla r%u, %#" PRIx64 "@pcrel", general(word, RT),
				   (uint64_t)immediate);
		return;
	}
	text_append_format(text, "paddi r%u, ", general(word, RT));
	append_base(text, word);
	text_append_format(text, ", %" PRId64, immediate);
}

/* The words themselves, with what the decoder knows of their result. */
static void format_words(const uint8_t *bytes, const struct instruction *instruction,
			 struct text *text)
{
	for (size_t at = 0; at < instruction->length; at += PPC64_WORD_SIZE)
		text_append_format(text, "%s0x%08x", at ? ", " : ".long ", word_at(bytes + at));
	register_id result =
		instruction->operation_count
			? instruction->operations[instruction->operation_count - 1].result
			: NO_REGISTER;
	if (result < PPC64_REGISTER_COUNT)
		text_append_format(text, " # sets %s", arch_ppc64le.register_name(result));
}

void ppc64_format(const uint8_t *bytes, size_t size, uint64_t address, enum syntax syntax,
		  struct text *text)
{
	(void)syntax;
	if (size < PPC64_WORD_SIZE) {
		for (size_t i = 0; i < size; i++)
			text_append_format(text, "%s0x%02x", i ? ", " : ".byte ", bytes[i]);
		return;
	}
	struct instruction instruction;
	ppc64_decode(bytes, size, address, &instruction);
	uint32_t prefix = instruction.length > PPC64_WORD_SIZE ? word_at(bytes) : 0;
	uint32_t word = word_at(bytes + instruction.length - PPC64_WORD_SIZE);
	const struct access_form *form = ppc64_access_form(prefix, word);
	if (form)
		format_access(form, prefix, word, &instruction.memory, text);
	else if (is_paddi(prefix, word))
		format_paddi(prefix, word, instruction.operations[0].immediate, text);
	else if (prefix || instruction.is_undecoded ||
		 !capstone_format(MACHINE_PPC64LE, bytes, address, text))
		format_words(bytes, &instruction, text);
}
