#include <ctype.h>
#include <string.h>

#include "arch/x86_64/lowering.h"
#include "arch/x86_64/mnemonic.h"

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

/* Leaves the operands that the assembler takes, in the order that it takes them. */
static void choose_operands(ZydisDecodedInstruction *decoded, ZydisDecodedOperand *operands,
			    enum syntax syntax)
{
	ZydisDecodedOperand first = operands[0];
	switch (decoded->mnemonic) {
	case ZYDIS_MNEMONIC_NOP:
		/* A long no-op's register is only part of its encoding. */
		decoded->operand_count_visible = MIN(decoded->operand_count_visible, 1);
		break;
	case ZYDIS_MNEMONIC_FUCOM:
	case ZYDIS_MNEMONIC_FUCOMP:
	case ZYDIS_MNEMONIC_FCOM:
	case ZYDIS_MNEMONIC_FCOMP:
		if (decoded->operand_count_visible == 2)
			operands[0] = operands[--decoded->operand_count_visible];
		break;
	case ZYDIS_MNEMONIC_ENTER:
		if (syntax != SYNTAX_INTEL) {
			operands[0] = operands[1];
			operands[1] = first;
		}
		break;
	default:
		break;
	}
}

/* AT&T syntax has a rounding mode as an operand of its own, before the vector registers. */
static void append_operands(struct text *text, const char *operands, enum syntax syntax)
{
	const char *sae = syntax == SYNTAX_INTEL ? NULL : strstr(operands, "sae}");
	const char *rounding = sae ? memrchr(operands, '{', (size_t)(sae - operands)) : NULL;
	const char *first_vector = rounding ? strstr(operands, "mm") - strlen("%x") : NULL;
	int rounding_length = rounding ? (int)strcspn(rounding, "}") + 1 : 0;
	for (const char *at = operands; *at; at++) {
		if (at == first_vector)
			text_append_format(text, "%.*s, ", rounding_length, rounding);
		if (at == rounding) {
			at += rounding_length - 1;
		} else if (text_starts_with(at, "st") && isdigit((unsigned char)at[2])) {
			text_append_format(text, "st(%c)", at[2]);
			at += 2;
		} else if (!text_starts_with(at, " {")) {
			text_append_format(text, "%c", *at);
		}
	}
}

/* Appends Zydis's line in objdump's words. */
static void append_line(struct text *text, const char *line, const ZydisDecodedInstruction *decoded,
			const ZydisDecodedOperand *operands, enum syntax syntax)
{
	const char *name = strstr(line, ZydisMnemonicGetString(decoded->mnemonic)) ?: line;
	const char *rest = name + strcspn(name, " ");
	while (name > line && name[-1] != ' ')
		name--;
	text_append_format(text, "%.*s", (int)(name - line), line);
	x86_append_mnemonic(text, decoded, operands, syntax);
	if (text_starts_with(rest, " far"))
		rest += strlen(" far");
	bool is_indirect = (decoded->mnemonic == ZYDIS_MNEMONIC_CALL ||
			    decoded->mnemonic == ZYDIS_MNEMONIC_JMP) &&
			   operands[0].type != ZYDIS_OPERAND_TYPE_IMMEDIATE;
	if (is_indirect && syntax != SYNTAX_INTEL)
		text_append_format(text, " *%s", rest + strspn(rest, " *"));
	else
		append_operands(text, rest, syntax);
}

static bool append_known(struct text *text, const uint8_t *bytes, size_t size, uint64_t address,
			 enum syntax syntax)
{
	ZydisDecoder decoder;
	ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
	ZydisDecodedInstruction decoded;
	ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT] = { 0 };
	if (ZYAN_FAILED(ZydisDecoderDecodeFull(&decoder, bytes, size, &decoded, operands)) ||
	    !x86_is_current(&decoded))
		return false;
	choose_operands(&decoded, operands, syntax);

	ZydisFormatter formatter;
	formatter_init(&formatter, syntax);
	ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_FORCE_SIZE,
				  *x86_size_suffix(&decoded, operands) ||
					  decoded.meta.branch_type == ZYDIS_BRANCH_TYPE_FAR);
	char line[256];
	if (ZYAN_FAILED(ZydisFormatterFormatInstruction(&formatter, &decoded, operands,
							decoded.operand_count_visible, line,
							sizeof(line), address, NULL)))
		return false;
	/* The 64 bytes of movdir64b and its like are no vector to the assembler. */
	char *vector = strstr(line, "zmmword ptr [");
	if (vector && decoded.encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY)
		memmove(vector, strchr(vector, '['), strlen(strchr(vector, '[')) + 1);
	append_line(text, line, &decoded, operands, syntax);
	return true;
}

void x86_format(const uint8_t *bytes, size_t size, uint64_t address, enum syntax syntax,
		struct text *text)
{
	if (append_known(text, bytes, size, address, syntax))
		return;
	struct instruction instruction;
	instruction_begin(&instruction, address);
	if (!x86_decode_known(bytes, size, &instruction))
		x86_decode_unknown(bytes, size, &instruction);
	for (size_t i = 0; i < instruction.length; i++)
		text_append_format(text, "%s0x%02x", i ? ", " : ".byte ", bytes[i]);
}
