/* What every decoder uses to append operations to an instruction. */
#pragma once

#include <assert.h>
#include <string.h>

#include "arch/common/instruction.h"

enum { TEMPORARY = FIRST_TEMPORARY, SECOND_TEMPORARY };

static inline void instruction_begin(struct instruction *instruction, uint64_t address)
{
	/* A copy is quicker than the `rep stos` with which GCC would clear it. */
	static const struct instruction blank = {
		.memory = { .base = NO_REGISTER, .index = NO_REGISTER, .scale = 1 },
		.target_register = NO_REGISTER,
	};
	memcpy(instruction, &blank, sizeof(blank));
	instruction->address = address;
}

/* The low `width` bytes, extended by zeros. */
static inline int64_t low_bytes(int64_t value, unsigned width)
{
	return width >= 8 ? value : (int64_t)((uint64_t)value & ((1ULL << 8 * width) - 1));
}

/* A result that is not tracked goes to a temporary, so that the use of the sources still shows. */
static inline struct operation *emit(struct instruction *instruction, enum operation_kind kind,
				     register_id result, register_id left, register_id right,
				     unsigned width)
{
	assert(instruction->operation_count < MAX_OPERATIONS);
	bool has_result = kind != OP_STORE && kind != OP_STORE_CONSTANT && kind != OP_COMPARE &&
			  kind != OP_TEST;
	struct operation *operation = &instruction->operations[instruction->operation_count++];
	*operation = (struct operation){
		.kind = kind,
		.result = has_result && result == NO_REGISTER ? SECOND_TEMPORARY : result,
		.left = left,
		.right = right,
		.scale = 1,
		.width = (uint8_t)(width > UINT8_MAX ? UINT8_MAX : width),
	};
	return operation;
}

static inline struct operation *emit_immediate(struct instruction *instruction,
					       enum operation_kind kind, register_id result,
					       register_id left, int64_t immediate, unsigned width)
{
	struct operation *operation = emit(instruction, kind, result, left, NO_REGISTER, width);
	operation->immediate = immediate;
	return operation;
}

static inline void emit_constant(struct instruction *instruction, register_id result, int64_t value,
				 unsigned width)
{
	emit_immediate(instruction, OP_CONSTANT, result, NO_REGISTER, low_bytes(value, width),
		       width);
}

static inline struct operation *emit_copy(struct instruction *instruction, register_id result,
					  register_id source, unsigned width)
{
	return emit(instruction, source == NO_REGISTER ? OP_COMPUTE : OP_COPY, result, source,
		    NO_REGISTER, width);
}

static inline struct operation *emit_load(struct instruction *instruction, register_id result,
					  unsigned width)
{
	struct operation *load =
		emit(instruction, OP_LOAD, result, NO_REGISTER, NO_REGISTER, width);
	load->is_signed = instruction->memory.data == DATA_SIGNED;
	return load;
}

static inline struct operation *emit_store(struct instruction *instruction, register_id source,
					   unsigned width)
{
	return emit(instruction, OP_STORE, NO_REGISTER, source, NO_REGISTER, width);
}

/* Loads, stores or both, of which nothing more is known. */
static inline void access_opaquely(struct instruction *instruction)
{
	if (instruction->memory.access & ACCESS_READ)
		emit_load(instruction, TEMPORARY, instruction->memory.size);
	if (instruction->memory.access & ACCESS_WRITE)
		emit_store(instruction, NO_REGISTER, instruction->memory.size);
}
