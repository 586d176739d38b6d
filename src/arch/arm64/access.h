/* What the forms of loads and stores share. */
#pragma once

#include "arch/arm64/encoding.h"

/* What one register of a load or store holds. */
struct transfer {
	enum access_kind access;
	enum data_class data;
	unsigned width;
};

static inline enum access_kind load_or_store(bool loads)
{
	return loads ? ACCESS_READ : ACCESS_WRITE;
}

void access_set(struct instruction *instruction, enum access_kind access, register_id base,
		int64_t displacement, unsigned size);

/* Loads or stores the register that a field names, `offset` bytes into the memory operand. */
void access_transfer(uint32_t word, struct instruction *instruction, struct transfer transfer,
		     enum register_field position, unsigned offset);

/* Moves the base register on, after the transfers. */
void access_write_back(struct instruction *instruction, int64_t amount);
