/* What the parts of the arm64 descriptor share. */
#pragma once

#include "arch/common/descriptor.h"

extern const struct arch arch_arm64;

/* x0 to x30 have their own numbers. Of a vector register, only the low 8 bytes are tracked. */
enum {
	ARM64_LINK = 30,
	ARM64_SP = 31,
	ARM64_V0 = 32,
	ARM64_REGISTER_COUNT = 64,
	ARM64_INSTRUCTION_SIZE = 4,
};

#define ARM64_VECTOR_REGISTERS REGISTER_RANGE(ARM64_V0, ARM64_REGISTER_COUNT - 1)

/* The numbers wrap around, as in a list of registers. */
static inline register_id arm64_vector_register(unsigned number)
{
	return (register_id)(ARM64_V0 + number % 32);
}

void arm64_decode(const uint8_t *bytes, size_t size, uint64_t address,
		  struct instruction *instruction);
void arm64_format(const uint8_t *bytes, size_t size, uint64_t address, enum syntax syntax,
		  struct text *text);
