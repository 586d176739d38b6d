/* Loads, stores, atomics and cache operations, for both the decoder and the text. */
#pragma once

#include "arch/ppc64/encoding.h"

/* The registers that hold the data. The forms of VSX differ in where the sixth bit is. */
enum __attribute__((packed)) bank {
	BANK_NONE,
	BANK_R,
	BANK_R_PAIR,
	BANK_F,
	BANK_F_PAIR,
	BANK_V,
	BANK_VS,
	BANK_VS_DQ,
	BANK_VS_PREFIXED,
	BANK_VS_PAIR,
};

enum access_trait {
	UPDATES = 1 << 0,   /* the base becomes the address */
	OPAQUE = 1 << 1,    /* the register does not hold the bytes as memory has them */
	SWAPS = 1 << 2,	    /* the register's first doubleword is memory's second */
	ATOMIC = 1 << 3,    /* or one half of a reservation */
	UNINDEXED = 1 << 4, /* RB is a length or an operation */
	HASHES = 1 << 5,    /* RB is the data, and RT a displacement */
};

struct access_form {
	uint32_t mask, value;
	char name[10];
	enum access_kind access;
	uint8_t size;
	enum bank bank;
	enum data_class data;
	uint8_t traits; /* of enum access_trait */
};

/* Null if the word is no access. `prefix` is 0 for a word that has none. */
const struct access_form *ppc64_access_form(uint32_t prefix, uint32_t word);
/* The first of a pair; NO_REGISTER for a cache operation. */
register_id ppc64_data_register(const struct access_form *form, uint32_t word);
void ppc64_lower_access(const struct access_form *form, uint32_t prefix, uint32_t word,
			struct instruction *instruction);
