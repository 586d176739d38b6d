/* How an ABI passes a value of some type, before any registers are counted. */
#pragma once

#include "types/makeup.h"

enum { WORD = 8, MAX_WORDS_IN_REGISTERS = 2 };

enum passing_mode {
	PASS_IN_DOUBT,
	PASS_IN_REGISTERS, /* on the stack if too few are left */
	PASS_ON_STACK,	   /* of an argument only */
	PASS_BY_ADDRESS,
};

struct passing_class {
	enum passing_mode mode;
	/* Where in the value the contents of each general register are from. */
	uint8_t word_offsets[MAX_WORDS_IN_REGISTERS];
	uint8_t word_count, float_count;
	uint64_t alignment; /* 0 if its place on the stack is in doubt */
};

enum role { ROLE_ARGUMENT, ROLE_RESULT };

/* These take a type that is trivial to copy. */
struct passing_class abi_classify_system_v(struct source_type *type, enum role role);
struct passing_class abi_classify_aapcs64(struct source_type *type, enum role role);
