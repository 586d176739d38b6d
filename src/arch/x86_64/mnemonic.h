/* Mnemonics as the GNU assembler spells them. Zydis's own AT&T ones often do not exist. */
#pragma once

#include <Zydis/Zydis.h>

#include "arch/common/descriptor.h"

/* AT&T syntax's letters for the memory operand's size; none if the rest of the line tells it. */
const char *x86_size_suffix(const ZydisDecodedInstruction *decoded,
			    const ZydisDecodedOperand *operands);
void x86_append_mnemonic(struct text *text, const ZydisDecodedInstruction *decoded,
			 const ZydisDecodedOperand *operands, enum syntax syntax);
