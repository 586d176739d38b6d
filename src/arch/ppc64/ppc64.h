/* What the parts of the ppc64le descriptor share. */
#pragma once

#include "arch/common/descriptor.h"

extern const struct arch arch_ppc64le;

/*
 * r0 to r31 have their own numbers. vs0 to vs63 follow: f0 to f31 are halves of the first 32, and
 * v0 to v31 are the rest.
 */
enum {
	PPC64_SP = 1,
	PPC64_TOC = 2,
	PPC64_THREAD = 13,
	PPC64_F0 = 32,
	PPC64_V0 = 64,
	PPC64_LINK = 96,
	PPC64_COUNTER = 97,
	PPC64_REGISTER_COUNT = 98,
	PPC64_WORD_SIZE = 4,
};

#define PPC64_VECTOR_REGISTERS REGISTER_RANGE(PPC64_F0, PPC64_LINK - 1)

const char *ppc64_register_name(register_id id);
void ppc64_decode(const uint8_t *bytes, size_t size, uint64_t address,
		  struct instruction *instruction);
void ppc64_format(const uint8_t *bytes, size_t size, uint64_t address, enum syntax syntax,
		  struct text *text);
