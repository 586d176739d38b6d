/*
 * Classes of instructions, as the "A64 instruction set encoding" chapter of the Arm Architecture
 * Reference Manual has them, and the fields of an instruction word.
 */
#pragma once

#include "arch/arm64/arm64.h"
#include "arch/common/word.h"

extern const struct encoding arm64_immediate_encodings[], arm64_register_encodings[],
	arm64_control_encodings[], arm64_load_store_encodings[], arm64_atomic_encodings[],
	arm64_vector_encodings[], arm64_scalable_encodings[], arm64_matrix_encodings[];

/* For a word of no known class: it clobbers all, but the stack pointer only as a base. */
void arm64_lower_unknown(uint32_t word, struct instruction *instruction);
/* Some integer function of one register. */
void arm64_lower_computation(uint32_t word, struct instruction *instruction);

/* Where each register's number starts. A load or store names its data where others name `RD`. */
enum register_field { RD = 0, RN = 5, RA = 10, RM = 16 };

static inline register_id register_or_sp(uint32_t word, enum register_field position)
{
	return (register_id)field(word, position, 5);
}

/* NO_REGISTER for the zero register. */
static inline register_id register_or_zero(uint32_t word, enum register_field position)
{
	register_id id = register_or_sp(word, position);
	return id == ARM64_SP ? NO_REGISTER : id;
}

static inline register_id vector_register(uint32_t word, enum register_field position)
{
	return arm64_vector_register(field(word, position, 5));
}

/* Of an instruction that comes in a 32-bit and a 64-bit form. */
static inline unsigned operand_width(uint32_t word)
{
	return bit(word, 31) ? 8 : 4;
}

/* A copy of a general register, or of the zero register. */
static inline void emit_copy_or_zero(struct instruction *instruction, register_id result,
				     register_id source, unsigned width)
{
	if (source == NO_REGISTER)
		emit_constant(instruction, result, 0, width);
	else
		emit_copy(instruction, result, source, width);
}

/* Cores fuse a comparison, which keeps no result, with the branch after it. */
static inline void set_flags(uint32_t word, struct instruction *instruction)
{
	instruction->changes_flags = true;
	if (register_or_zero(word, RD) == NO_REGISTER)
		instruction->traits |= TRAIT_FUSES;
}

/* What a condition field of four bits stands for. */
enum condition arm64_condition(unsigned code);
