/* What the parts of the x86-64 descriptor share. */
#pragma once

#include "arch/common/descriptor.h"

extern const struct arch arch_x86_64;

/* In the order of their encodings. Of a vector register, only the low 8 bytes are tracked. */
enum {
	X86_RAX,
	X86_RCX,
	X86_RDX,
	X86_RBX,
	X86_RSP,
	X86_RBP,
	X86_RSI,
	X86_RDI,
	X86_R8,
	X86_R9,
	X86_R10,
	X86_R11,
	X86_R14 = 14,
	X86_XMM0 = 16,
	X86_XMM14 = 30,
	X86_XMM15,
	X86_REGISTER_COUNT = 32,
};

#define X86_GENERAL_REGISTERS ((register_set)0xffff)
#define X86_VECTOR_REGISTERS ((register_set)0xffff << X86_XMM0)

void x86_format(const uint8_t *bytes, size_t size, uint64_t address, enum syntax syntax,
		struct text *text);
