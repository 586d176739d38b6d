#include "arch/x86_64/mnemonic.h"

#include <string.h>

static const char *size_letter(unsigned bits)
{
	static const char *const letters[] = { "b", "w", "l", "q", "x", "y", "z" };
	return letters[__builtin_ctz(bits / 8)];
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
		if (names[i].mnemonic != decoded->mnemonic ||
		    (decoded->mnemonic == ZYDIS_MNEMONIC_MOVSXD && decoded->operand_width != 64))
			continue;
		text_append(text, names[i].name);
		if (decoded->operand_count_visible == 2)
			text_append_format(text, "%s%s", size_letter(operands[1].size),
					   size_letter(operands[0].size));
		return true;
	}
	return false;
}

static const ZydisDecodedOperand *memory_operand(const ZydisDecodedInstruction *decoded,
						 const ZydisDecodedOperand *operands)
{
	for (unsigned i = 0; i < decoded->operand_count_visible; i++)
		if (operands[i].type == ZYDIS_OPERAND_TYPE_MEMORY)
			return &operands[i];
	return NULL;
}

/* Whether `name` is one of the words of `list`, which starts and ends with a space. */
static bool is_among(const char *name, const char *list)
{
	for (const char *at = list; (at = strstr(at, name)); at++)
		if (at[-1] == ' ' && at[strlen(name)] == ' ')
			return true;
	return false;
}

static const char *x87_suffix(const char *name, unsigned bits)
{
	if (is_among(name, " fbld fbstp fldcw fnstcw fnstsw fldenv fnstenv fnsave frstor "))
		return "";
	if (text_starts_with(name, "fi"))
		return bits == 16 ? "s" : bits == 32 ? "l" : "ll";
	return bits == 32 ? "s" : bits == 64 ? "l" : "t";
}

const char *x86_size_suffix(const ZydisDecodedInstruction *decoded,
			    const ZydisDecodedOperand *operands)
{
	const char *name = ZydisMnemonicGetString(decoded->mnemonic);
	const ZydisDecodedOperand *memory = memory_operand(decoded, operands);
	if (!memory)
		return "";
	if (decoded->opcode_map == ZYDIS_OPCODE_MAP_DEFAULT && decoded->opcode >> 3 == 0xd8 >> 3)
		return x87_suffix(name, memory->size);
	bool has_register = decoded->operand_count_visible > 1 &&
			    (operands[0].type == ZYDIS_OPERAND_TYPE_REGISTER ||
			     operands[1].type == ZYDIS_OPERAND_TYPE_REGISTER);
	bool is_narrowing = text_starts_with(name, "vcvt") &&
			    ZydisRegisterGetClass(operands[0].reg.value) == ZYDIS_REGCLASS_XMM &&
			    is_among(name + 4, " pd2ps pd2dq tpd2dq pd2udq tpd2udq qq2ps uqq2ps "
					       "neps2bf16 dq2ph udq2ph qq2ph uqq2ph pd2ph ps2phx ");
	bool is_needed = is_narrowing || text_starts_with(name, "vfpclassp") ||
			 strstr(name, "si2s") ||
			 is_among(name, " crc32 ptwrite rcl rcr rol ror sar shl shr ") ||
			 (!has_register &&
			  is_among(name, " adc add and bt btc btr bts cmp dec div idiv imul "
					 "inc mov mul neg not or sbb sub test xor ")) ||
			 (memory->size == 16 && is_among(name, " push pop call jmp "));
	/* A broadcast tells the size by its count. */
	return is_needed && !decoded->avx.broadcast.mode ? size_letter(memory->size) : "";
}

static void append_att_mnemonic(struct text *text, const ZydisDecodedInstruction *decoded,
				const ZydisDecodedOperand *operands)
{
	const char *name = ZydisMnemonicGetString(decoded->mnemonic);
	/* AT&T syntax swaps these with their reversed forms, where the result is not in %st. */
	bool is_swapped = (text_starts_with(name, "fsub") || text_starts_with(name, "fdiv")) &&
			  decoded->raw.modrm.mod == 3 && decoded->opcode != 0xd8;
	if (decoded->meta.branch_type == ZYDIS_BRANCH_TYPE_FAR && is_among(name, " call jmp ret "))
		text_append_format(text, "l%s%s", name, decoded->operand_width == 64 ? "q" : "");
	else if (is_swapped)
		text_append_format(text, "%.4s%s%s", name, name[4] == 'r' ? "" : "r",
				   text_ends_with(name, "p") ? "p" : "");
	else if (!decoded->operand_count_visible &&
		 is_among(name, " movsd cmpsd stosd lodsd scasd insd outsd iretd "))
		text_append_format(text, "%.*sl", (int)strlen(name) - 1, name);
	else if (!append_extension(text, decoded, operands))
		text_append_format(text, "%s%s", name, x86_size_suffix(decoded, operands));
}

void x86_append_mnemonic(struct text *text, const ZydisDecodedInstruction *decoded,
			 const ZydisDecodedOperand *operands, enum syntax syntax)
{
	const char *name = ZydisMnemonicGetString(decoded->mnemonic);
	bool is_wide = decoded->raw.rex.W;
	if (append_conditional(text, decoded))
		return;
	if (is_among(name, " sysret sysexit "))
		text_append_format(text, "%s%s", name,
				   is_wide		    ? "q"
				   : syntax == SYNTAX_INTEL ? "d"
							    : "l");
	else if (syntax != SYNTAX_INTEL)
		append_att_mnemonic(text, decoded, operands);
	else if (decoded->mnemonic == ZYDIS_MNEMONIC_RET &&
		 decoded->meta.branch_type == ZYDIS_BRANCH_TYPE_FAR)
		text_append(text, is_wide ? "retfq" : "retf");
	else
		text_append(text, name);
}
