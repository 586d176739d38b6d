/* The fields of an instruction word, and its opcodes in decimal, as the Power ISA 3.1 has them. */
#pragma once

#include "arch/common/word.h"
#include "arch/ppc64/ppc64.h"

/* A mask and a value: of a primary opcode, and of an extended one from bit `lowest` up. */
#define EXTENDED(primary, lowest, count, extended)      \
	0xfc000000 | ((1U << (count)) - 1) << (lowest), \
		(uint32_t)(primary) << 26 | (extended) << (lowest)
#define PRIMARY(primary) EXTENDED(primary, 0, 0, 0)
#define X_FORM(primary, extended) EXTENDED(primary, 1, 10, extended)
/* A column of the opcode map: the extended opcodes that agree in their low five bits. */
#define COLUMN(primary, column) EXTENDED(primary, 1, 5, column)

extern const struct encoding ppc64_integer_encodings[], ppc64_rotate_encodings[],
	ppc64_control_encodings[], ppc64_vector_encodings[], ppc64_prefixed_vector_encodings[];

/* For a word of no known class: it clobbers all but the stack, TOC and thread pointers. */
void ppc64_lower_unknown(uint32_t word, struct instruction *instruction);

/* Where each register's number starts. A store or a logical operation has its source in `RT`. */
enum register_field { RT = 21, RA = 16, RB = 11, RC = 6 };

static inline unsigned primary_opcode(uint32_t word)
{
	return field(word, 26, 6);
}

static inline register_id general(uint32_t word, enum register_field position)
{
	return (register_id)field(word, position, 5);
}

/* As a base, r0 stands for 0. */
static inline register_id base_or_zero(uint32_t word)
{
	return general(word, RA) ?: NO_REGISTER;
}

/* POWER10's first word of two. */
enum prefix { NO_PREFIX, PREFIX_ACCESS, PREFIX_VECTOR, PREFIX_MODIFIED, PREFIX_MASKED };

static inline enum prefix prefix_kind(uint32_t word)
{
	return primary_opcode(word) == 1 ? (enum prefix)(PREFIX_ACCESS + field(word, 24, 2))
					 : NO_PREFIX;
}

static inline bool is_pc_relative(uint32_t prefix)
{
	return bit(prefix, 20);
}

static inline int64_t prefixed_immediate(uint32_t prefix, uint32_t word)
{
	return signed_field(prefix, 0, 18) * 0x10000 + field(word, 0, 16);
}

static inline bool is_paddi(uint32_t prefix, uint32_t word)
{
	return prefix_kind(prefix) == PREFIX_MODIFIED && primary_opcode(word) == 14;
}

/* One of the eight fields of the condition register, and no other. */
static inline void set_flags(struct instruction *instruction, unsigned set)
{
	instruction->changes_flags = true;
	instruction->kept_sets = (uint8_t) ~(1U << set);
}

/* The forms with a dot compare their result with 0. */
static inline void record(uint32_t word, struct instruction *instruction)
{
	if (bit(word, 0))
		set_flags(instruction, 0);
}

/* The condition is that the condition register's bit `number` has `value`. */
void ppc64_set_condition(struct instruction *instruction, unsigned number, bool value);

/* `source` is NO_REGISTER for 0. */
void ppc64_emit_sum(struct instruction *instruction, register_id result, register_id source,
		    int64_t amount);
