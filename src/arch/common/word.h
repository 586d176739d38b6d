/* What the decoders of 32-bit instruction words share. Bit 0 is the lowest. */
#pragma once

#include <endian.h>

#include "arch/common/emit.h"

/* A table of these ends with one whose mask is 0. The first match counts. */
struct encoding {
	uint32_t mask, value;
	void (*lower)(uint32_t word, struct instruction *instruction);
};

static inline void lower_from(const struct encoding *table, uint32_t word,
			      struct instruction *instruction)
{
	while ((word & table->mask) != table->value)
		table++;
	table->lower(word, instruction);
}

static inline uint32_t word_at(const uint8_t *bytes)
{
	uint32_t word;
	memcpy(&word, bytes, sizeof(word));
	return le32toh(word);
}

static inline unsigned field(uint32_t word, unsigned lowest, unsigned count)
{
	return word >> lowest & ((1U << count) - 1);
}

static inline bool bit(uint32_t word, unsigned position)
{
	return word >> position & 1;
}

static inline int64_t signed_field(uint32_t word, unsigned lowest, unsigned count)
{
	int64_t sign = (int64_t)1 << (count - 1);
	return (field(word, lowest, count) ^ sign) - sign;
}

static inline uint64_t ones(unsigned count)
{
	return count >= 64 ? UINT64_MAX : (1ULL << count) - 1;
}

static inline int64_t pc_relative(const struct instruction *instruction, int64_t distance)
{
	return (int64_t)(instruction->address + (uint64_t)distance);
}

static inline void lower_nothing(uint32_t word, struct instruction *instruction)
{
	(void)word;
	(void)instruction;
}

static inline void lower_trap(uint32_t word, struct instruction *instruction)
{
	(void)word;
	instruction->control = CONTROL_TRAP;
}
