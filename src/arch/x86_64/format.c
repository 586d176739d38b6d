#include <Zydis/Zydis.h>
#include <string.h>

#include "arch/x86_64/x86_64.h"

/* Numbers as objdump prints them: lower case, with no leading zeros. */
static void formatter_init(ZydisFormatter *formatter, enum syntax syntax)
{
	static const ZydisFormatterProperty paddings[] = {
		ZYDIS_FORMATTER_PROP_ADDR_PADDING_ABSOLUTE,
		ZYDIS_FORMATTER_PROP_ADDR_PADDING_RELATIVE,
		ZYDIS_FORMATTER_PROP_DISP_PADDING,
		ZYDIS_FORMATTER_PROP_IMM_PADDING,
	};
	ZydisFormatterInit(formatter, syntax == SYNTAX_INTEL ? ZYDIS_FORMATTER_STYLE_INTEL
							     : ZYDIS_FORMATTER_STYLE_ATT);
	for (size_t i = 0; i < ARRAY_SIZE(paddings); i++)
		ZydisFormatterSetProperty(formatter, paddings[i], ZYDIS_PADDING_DISABLED);
	ZydisFormatterSetProperty(formatter, ZYDIS_FORMATTER_PROP_HEX_UPPERCASE, ZYAN_FALSE);
	ZydisFormatterSetProperty(formatter, ZYDIS_FORMATTER_PROP_FORCE_RELATIVE_RIPREL, ZYAN_TRUE);
}

static char size_letter(unsigned bits)
{
	return "bwlq"[__builtin_ctz(bits / 8)];
}

/* Zydis says `jnbe` where compilers and objdump say `ja`. */
static bool append_conditional(struct text *text, const ZydisDecodedInstruction *decoded)
{
	static const char *const conditions[] = { "o", "no", "b", "ae", "e", "ne", "be", "a",
						  "s", "ns", "p", "np", "l", "ge", "le", "g" };
	const char *name = ZydisMnemonicGetString(decoded->mnemonic);
	const char *stem = decoded->meta.category == ZYDIS_CATEGORY_CMOV      ? "cmov"
			   : decoded->meta.category == ZYDIS_CATEGORY_SETCC   ? "set"
			   : decoded->meta.category == ZYDIS_CATEGORY_COND_BR ? "j"
									      : NULL;
	/* The condition is the low half of the opcode, except in jrcxz and loop. */
	if (!stem || !text_starts_with(name, stem) || strstr(name, "cxz"))
		return false;
	text_append_format(text, "%s%s", stem, conditions[decoded->opcode & 0xf]);
	return true;
}

/* AT&T syntax has its own names for the extensions, which Zydis does not know. */
static bool append_extension(struct text *text, const ZydisDecodedInstruction *decoded,
			     const ZydisDecodedOperand *operands)
{
	static const struct {
		ZydisMnemonic mnemonic;
		const char *name;
	} names[] = {
		{ ZYDIS_MNEMONIC_CBW, "cbtw" },	   { ZYDIS_MNEMONIC_CWDE, "cwtl" },
		{ ZYDIS_MNEMONIC_CDQE, "cltq" },   { ZYDIS_MNEMONIC_CWD, "cwtd" },
		{ ZYDIS_MNEMONIC_CDQ, "cltd" },	   { ZYDIS_MNEMONIC_CQO, "cqto" },
		{ ZYDIS_MNEMONIC_MOVZX, "movz" },  { ZYDIS_MNEMONIC_MOVSX, "movs" },
		{ ZYDIS_MNEMONIC_MOVSXD, "movs" },
	};
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		if (names[i].mnemonic != decoded->mnemonic)
			continue;
		text_append(text, names[i].name);
		if (decoded->operand_count_visible == 2)
			text_append_format(text, "%c%c", size_letter(operands[1].size),
					   size_letter(operands[0].size));
		return true;
	}
	return false;
}

/* Appends Zydis's line in objdump's words. */
static void append_line(struct text *text, const char *line, const ZydisDecodedInstruction *decoded,
			const ZydisDecodedOperand *operands, enum syntax syntax)
{
	const char *mnemonic = strstr(line, ZydisMnemonicGetString(decoded->mnemonic)) ?: line;
	const char *rest = mnemonic + strcspn(mnemonic, " ");
	text_append_format(text, "%.*s", (int)(mnemonic - line), line);
	if (!append_conditional(text, decoded) &&
	    (syntax == SYNTAX_INTEL || !append_extension(text, decoded, operands)))
		text_append_format(text, "%.*s", (int)(rest - mnemonic), mnemonic);
	bool is_indirect = (decoded->mnemonic == ZYDIS_MNEMONIC_CALL ||
			    decoded->mnemonic == ZYDIS_MNEMONIC_JMP) &&
			   operands[0].type != ZYDIS_OPERAND_TYPE_IMMEDIATE;
	if (is_indirect && syntax != SYNTAX_INTEL)
		text_append_format(text, " *%s", rest + strspn(rest, " *"));
	else
		text_append(text, rest);
}

void x86_format(const uint8_t *bytes, size_t size, uint64_t address, enum syntax syntax,
		struct text *text)
{
	ZydisDecoder decoder;
	ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
	ZydisFormatter formatter;
	formatter_init(&formatter, syntax);

	ZydisDecodedInstruction decoded;
	ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
	char line[256];
	bool is_known =
		ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, bytes, size, &decoded, operands));
	/* A long no-op's register is only part of its encoding. */
	if (is_known && decoded.mnemonic == ZYDIS_MNEMONIC_NOP)
		decoded.operand_count_visible = MIN(decoded.operand_count_visible, 1);
	if (is_known && ZYAN_SUCCESS(ZydisFormatterFormatInstruction(
				&formatter, &decoded, operands, decoded.operand_count_visible, line,
				sizeof(line), address, NULL)))
		append_line(text, line, &decoded, operands, syntax);
	else
		text_append_format(text, ".byte 0x%02x", bytes[0]);
}
