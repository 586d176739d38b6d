/* All that the other rooms know of an architecture. arch/arch.h says how to add one. */
#pragma once

#include <stddef.h>

#include "arch/common/instruction.h"
#include "base/text.h"
#include "model/identity.h"

enum syntax { SYNTAX_DEFAULT, SYNTAX_INTEL };

/* A function that stands for one instruction, or that keeps more registers than the ABI asks. */
struct helper {
	enum helper_kind {
		HELPER_RETURN,	   /* a jump to it returns */
		HELPER_INDIRECT,   /* it goes on to the address in `target_register` */
		HELPER_PRESERVING, /* it changes only `clobbers` */
	} kind;
	register_id target_register;
	register_set clobbers;
};

struct arch {
	const char *name;
	enum machine machine;

	/*
	 * Decodes the instruction that starts `size` (at least 1) bytes. It always gives a length:
	 * bytes that are no instruction are marked `is_undecoded`. Thread-safe. To go from
	 * one instruction to the next, use sweep.h.
	 */
	void (*decode)(const uint8_t *bytes, size_t size, uint64_t address,
		       struct instruction *instruction);
	/* Appends the disassembly of one instruction. */
	void (*format)(const uint8_t *bytes, size_t size, uint64_t address, enum syntax syntax,
		       struct text *text);

	/* NO_REGISTER for one that is not tracked. */
	register_id (*register_from_dwarf)(unsigned number);
	sampled_register (*register_in_sample)(register_id id);
	const char *(*register_name)(register_id id);
	/* Whether a function of this name is a helper, such as a kernel thunk or __fentry__. */
	bool (*find_helper)(const char *name, struct helper *helper);
	/* The thread pointer's distance to the start of a program's thread-local block. */
	int64_t (*thread_block_offset)(uint64_t block_size, uint64_t block_alignment);

	register_id register_count; /* at most FIRST_TEMPORARY */
	register_id stack_pointer;
	int8_t entry_stack_offset; /* the stack pointer less the CFA, at a function's entry */
	register_set float_registers;
	bool has_literal_pools; /* constants can lie among a function's instructions */
	/* Where the stack protector's canary is, from the thread or per-CPU base; else 0. */
	int64_t canary_offset;
};
