/* One instruction on its way from Zydis's form to the neutral one. */
#pragma once

#include <Zydis/Zydis.h>

#include "arch/common/emit.h"
#include "arch/x86_64/x86_64.h"

struct x86_operand {
	enum { X86_ABSENT, X86_REGISTER, X86_MEMORY, X86_IMMEDIATE } kind;
	register_id id; /* NO_REGISTER unless it is the low end of a tracked register */
	unsigned width;
	bool is_read, is_written;
	int64_t immediate;
};

struct x86_lowering {
	struct instruction *instruction;
	const ZydisDecodedInstruction *decoded;
	/* Those that the assembly language shows, destination first, without an AVX-512 mask. */
	struct x86_operand operands[ZYDIS_MAX_OPERAND_COUNT_VISIBLE];
	unsigned operand_count;
	bool has_vector_operand; /* or one of the x87 */
	bool has_float_operand;
};

/* Fills in the operands, the memory operand and the clobbers of all that is written. */
void x86_take_operands(struct x86_lowering *lowering, const ZydisDecodedOperand *operands);

/* The register with an operand's value: for memory, a temporary that this loads. */
register_id x86_read(struct x86_lowering *lowering, const struct x86_operand *operand);
/* Where to compute an operand's new value: for memory, a temporary that x86_write() stores. */
register_id x86_destination(const struct x86_operand *operand);
void x86_write(struct x86_lowering *lowering, const struct x86_operand *operand);
/* A load, a store or a copy. */
void x86_move(struct x86_lowering *lowering, const struct x86_operand *destination,
	      const struct x86_operand *source);
/* The first operand as some function of those that are read. It fits any instruction. */
void x86_compute(struct x86_lowering *lowering, enum operation_kind kind);

/* Each returns whether the instruction was of its kind. */
bool x86_lower_direct_control(struct x86_lowering *lowering); /* needs no operands */
bool x86_lower_control(struct x86_lowering *lowering);
bool x86_lower_move(struct x86_lowering *lowering);
bool x86_lower_arithmetic(struct x86_lowering *lowering);
bool x86_lower_vector(struct x86_lowering *lowering);

bool x86_is_current(const ZydisDecodedInstruction *decoded);
/* Both take an instruction that is begun. The first gives false if Zydis does not know it. */
bool x86_decode_known(const uint8_t *bytes, size_t size, struct instruction *instruction);
void x86_decode_unknown(const uint8_t *bytes, size_t size, struct instruction *instruction);

/* Of a relative branch or a conditional move. */
enum condition x86_condition(const ZydisDecodedInstruction *decoded);
