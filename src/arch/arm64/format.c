/* Capstone's text, and ours for the common instructions that are newer than Capstone 4. */
#include "arch/arm64/encoding.h"
#include "arch/common/capstone.h"

static void append_register(struct text *text, uint32_t word, enum register_field position)
{
	char prefix = field(word, 30, 2) == 3 ? 'x' : 'w';
	if (register_or_zero(word, position) == NO_REGISTER)
		text_append_format(text, "%czr, ", prefix);
	else
		text_append_format(text, "%c%u, ", prefix, field(word, position, 5));
}

static void append_base(struct text *text, register_id base)
{
	if (base == ARM64_SP)
		text_append(text, "[sp]");
	else
		text_append_format(text, "[x%u]", base);
}

static bool format_atomic(uint32_t word, struct text *text)
{
	static const char *const names[] = { "ldadd",  "ldclr",	 "ldeor",  "ldset", "ldsmax",
					     "ldsmin", "ldumax", "ldumin", "swp" };
	static const char *const sizes[] = { "b", "h", "", "" };
	const char *size = sizes[field(word, 30, 2)];
	if ((word & 0x3ffffc00) == 0x38bfc000) {
		text_append_format(text, "ldapr%s ", size);
	} else if ((word & 0x3fa07c00) == 0x08a07c00) {
		text_append_format(text, "cas%s%s%s ", bit(word, 22) ? "a" : "",
				   bit(word, 15) ? "l" : "", size);
		append_register(text, word, RM);
	} else if ((word & 0x3f200c00) == 0x38200000 && field(word, 12, 4) < ARRAY_SIZE(names)) {
		text_append_format(text, "%s%s%s%s ", names[field(word, 12, 4)],
				   bit(word, 23) ? "a" : "", bit(word, 22) ? "l" : "", size);
		append_register(text, word, RM);
	} else {
		return false;
	}
	append_register(text, word, RD);
	append_base(text, register_or_sp(word, RN));
	return true;
}

static bool format_branch_protection(uint32_t word, struct text *text)
{
	static const struct {
		uint32_t word;
		const char *text;
	} instructions[] = {
		{ 0xd503233f, "paciasp" }, { 0xd503237f, "pacibsp" }, { 0xd50323bf, "autiasp" },
		{ 0xd50323ff, "autibsp" }, { 0xd50320ff, "xpaclri" }, { 0xd503241f, "bti" },
		{ 0xd503245f, "bti c" },   { 0xd503249f, "bti j" },   { 0xd50324df, "bti jc" },
		{ 0xd65f0bff, "retaa" },   { 0xd65f0fff, "retab" },
	};
	for (size_t i = 0; i < ARRAY_SIZE(instructions); i++) {
		if (instructions[i].word == word) {
			text_append(text, instructions[i].text);
			return true;
		}
	}
	return false;
}

/* The word itself, with what the decoder knows of its access. */
static void format_word(const uint8_t *bytes, uint64_t address, struct text *text)
{
	text_append_format(text, ".inst 0x%08x", word_at(bytes));
	struct instruction instruction;
	arm64_decode(bytes, ARM64_INSTRUCTION_SIZE, address, &instruction);
	if (instruction.memory.access && instruction.memory.base != NO_REGISTER) {
		text_append_format(text, " // %s ", access_kind_name(instruction.memory.access));
		append_base(text, instruction.memory.base);
	}
}

void arm64_format(const uint8_t *bytes, size_t size, uint64_t address, enum syntax syntax,
		  struct text *text)
{
	(void)syntax;
	if (size < ARM64_INSTRUCTION_SIZE) {
		for (size_t i = 0; i < size; i++)
			text_append_format(text, "%s0x%02x", i ? ", " : ".byte ", bytes[i]);
		return;
	}
	uint32_t word = word_at(bytes);
	if (!format_atomic(word, text) && !format_branch_protection(word, text) &&
	    !capstone_format(MACHINE_ARM64, bytes, address, text))
		format_word(bytes, address, text);
}
