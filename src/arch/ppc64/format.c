/* Capstone's text, and ours for accesses and for what Capstone 4 lacks or gets wrong. */
#include <inttypes.h>

#include "arch/common/capstone.h"
#include "arch/ppc64/access.h"

const char *ppc64_register_name(register_id id)
{
	static const char names[PPC64_REGISTER_COUNT][4] = {
		"r0",  "r1",  "r2",  "r3",  "r4",  "r5",  "r6",	 "r7",	"r8",  "r9",  "r10",
		"r11", "r12", "r13", "r14", "r15", "r16", "r17", "r18", "r19", "r20", "r21",
		"r22", "r23", "r24", "r25", "r26", "r27", "r28", "r29", "r30", "r31", "f0",
		"f1",  "f2",  "f3",  "f4",  "f5",  "f6",  "f7",	 "f8",	"f9",  "f10", "f11",
		"f12", "f13", "f14", "f15", "f16", "f17", "f18", "f19", "f20", "f21", "f22",
		"f23", "f24", "f25", "f26", "f27", "f28", "f29", "f30", "f31", "v0",  "v1",
		"v2",  "v3",  "v4",  "v5",  "v6",  "v7",  "v8",	 "v9",	"v10", "v11", "v12",
		"v13", "v14", "v15", "v16", "v17", "v18", "v19", "v20", "v21", "v22", "v23",
		"v24", "v25", "v26", "v27", "v28", "v29", "v30", "v31", "lr",  "ctr",
	};
	return id < ARRAY_SIZE(names) ? names[id] : "temporary";
}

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
		text_append_format(text, "%s, ", ppc64_register_name(data));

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

/* What a capital letter stands for in a pattern. */
static int64_t operand_named(char letter, uint32_t word)
{
	switch (letter) {
	case 'T':
		return field(word, RT, 5);
	case 'A':
		return field(word, RA, 5);
	case 'B':
		return field(word, RB, 5);
	case 'C':
		return field(word, RC, 5);
	case 'F':
		return field(word, 23, 3);
	case 'S':
		return field(word, 1, 1) << 5 | field(word, RB, 5);
	case 'X':
		return field(word, 0, 1) << 5 | field(word, RT, 5);
	default:
		return signed_field(word, 0, 16);
	}
}

/* Capstone 4 drops the sign of an immediate, takes bcl 20 for a loop, and ends before POWER9. */
static bool format_by_pattern(uint32_t word, struct text *text)
{
	static const struct {
		uint32_t mask, value;
		char pattern[24];
	} forms[] = {
		{ 0xfc1f0000, 0x38000000, "li rT, I" },
		{ 0xfc1f0000, 0x3c000000, "lis rT, I" },
		{ PRIMARY(14), "addi rT, rA, I" },
		{ PRIMARY(15), "addis rT, rA, I" },
		{ PRIMARY(7), "mulli rT, rA, I" },
		{ PRIMARY(8), "subfic rT, rA, I" },
		{ PRIMARY(12), "addic rT, rA, I" },
		{ PRIMARY(13), "addic. rT, rA, I" },
		{ 0xfc200000, 0x2c000000, "cmpwi crF, rA, I" },
		{ 0xfc200000, 0x2c200000, "cmpdi crF, rA, I" },
		{ PRIMARY(2), "tdi T, rA, I" },
		{ PRIMARY(3), "twi T, rA, I" },
		{ 0xffffffff, 0x429f0005, "bcl 20, 31, .+4" },
		{ X_FORM(31, 51), "mfvsrd rA, vsX" },
		{ X_FORM(31, 115), "mfvsrwz rA, vsX" },
		{ X_FORM(31, 307), "mfvsrld rA, vsX" },
		{ X_FORM(31, 179), "mtvsrd vsX, rA" },
		{ X_FORM(31, 211), "mtvsrwa vsX, rA" },
		{ X_FORM(31, 243), "mtvsrwz vsX, rA" },
		{ 0xfc1f07fe, 0x7c000366, "mtvsrdd vsX, 0, rB" },
		{ X_FORM(31, 435), "mtvsrdd vsX, rA, rB" },
		{ X_FORM(31, 265), "modud rT, rA, rB" },
		{ X_FORM(31, 267), "moduw rT, rA, rB" },
		{ X_FORM(31, 777), "modsd rT, rA, rB" },
		{ X_FORM(31, 779), "modsw rT, rA, rB" },
		{ 0xfc0007fd, 0x7c0006f4, "extswsli rA, rT, S" },
		{ EXTENDED(4, 0, 6, 51), "maddld rT, rA, rB, rC" },
	};
	for (size_t i = 0; i < ARRAY_SIZE(forms); i++) {
		if ((word & forms[i].mask) != forms[i].value)
			continue;
		for (const char *at = forms[i].pattern; *at; at++) {
			if (*at >= 'A' && *at <= 'Z')
				text_append_format(text, "%" PRId64, operand_named(*at, word));
			else
				text_append_format(text, "%c", *at);
		}
		return true;
	}
	return false;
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
		text_append_format(text, " # sets %s", ppc64_register_name(result));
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
		 !(format_by_pattern(word, text) ||
		   capstone_format(MACHINE_PPC64LE, bytes, address, text)))
		format_words(bytes, &instruction, text);
}
