/*
 * The neutral form of a machine instruction: at most one memory operand, a few operations in
 * order, and then the registers that it clobbers. Whatever is not modelled clobbers what it may
 * write, since a stale type is a wrong answer.
 *
 *	add 0x10(%rbx),%rax	memory [rbx + 0x10]	LOAD t0; ADD rax = rax + t0
 *	push %rbp		memory [rsp - 8]	STORE rbp; ADD rsp = rsp - 8
 *	ldp x0, x1, [x2], #16	memory [x2]		LOAD x0; LOAD x1 at 8; ADD x2 = x2 + 16
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "model/facts.h"

/* Each architecture numbers the registers that it tracks from 0, below FIRST_TEMPORARY. */
typedef uint8_t register_id;
typedef unsigned __int128 register_set;

enum {
	FIRST_TEMPORARY = 126, /* this one and the next hold values within one instruction */
	REGISTER_COUNT = 128,  /* of ids; an architecture's own count is in its descriptor */
	NO_REGISTER = 0xff,
	MAX_OPERATIONS = 5,
};

#define REGISTER_BIT(id) ((register_set)1 << (id))
#define REGISTER_RANGE(first, last) (((register_set)2 << (last)) - REGISTER_BIT(first))

static inline register_set register_bit(register_id id)
{
	return id == NO_REGISTER ? 0 : REGISTER_BIT(id);
}

/* Removes the lowest register from a set that is not empty. */
static inline register_id register_set_pop(register_set *set)
{
	uint64_t low = (uint64_t)*set;
	int id = low ? __builtin_ctzll(low) : 64 + __builtin_ctzll((uint64_t)(*set >> 64));
	*set &= *set - 1;
	return (register_id)id;
}

enum __attribute__((packed)) segment {
	SEGMENT_NONE,
	SEGMENT_THREAD,	 /* relative to the thread pointer */
	SEGMENT_PER_CPU, /* relative to the kernel's per-CPU base */
};

/* What the instruction takes the bytes for, which chooses among a union's arms. */
enum __attribute__((packed)) data_class {
	DATA_PLAIN, /* an integer or a pointer in a general register */
	DATA_SIGNED,
	DATA_UNSIGNED, /* an explicit zero extension */
	DATA_FLOAT,
	DATA_VECTOR, /* or any bytes moved through a vector register */
};

/* base + index * scale + displacement, with the registers' values from before the instruction. */
struct memory_operand {
	int64_t displacement;
	uint32_t size; /* of all that is touched: both halves of a pair, one element of a `rep` */
	enum access_kind access; /* ACCESS_NONE if there is no memory operand */
	register_id base, index;
	uint8_t scale;
	enum segment segment;
	enum data_class data;
	bool is_image_address;	/* PC-relative: the displacement is the address itself */
	bool is_implicit_stack; /* a push or pop; the slot of a call or return is no operand */
	bool index_is_narrow, index_is_signed;
	bool is_scalable; /* it may lie some vectors further on, whose length is not known */
	/* A string instruction moves `base` along, and `source` too: the other pointer, if any. */
	bool is_string;
	register_id source;
};

/* A source of NO_REGISTER is absent, or a register that is not tracked. */
enum __attribute__((packed)) operation_kind {
	OP_CONSTANT, /* result = immediate */
	OP_ADDRESS,  /* result = the image address `immediate`, from the PC */
	OP_COPY,     /* result = left, extended from `width` bytes */
	OP_ADD,	     /* result = left + right * scale + immediate; either may be absent */
	OP_SUBTRACT, /* result = left - right * scale; `left` is absent in a negation */
	OP_SCALE,    /* result = left * immediate, from a multiplication or a left shift */
	OP_MULTIPLY, /* result = left * right; an element's size can be in a register */
	OP_MASK,     /* result = left & (right, or if absent `immediate`) */
	OP_XOR,	     /* result = left ^ right */
	OP_EXTRACT,  /* result = the bits `immediate` of left, moved down */
	OP_MODIFY,  /* result = left with new values, perhaps from right, in the bits `immediate` */
	OP_SELECT,  /* result = left or right, by a condition; an absent one is `immediate` */
	OP_COMPUTE, /* result = some other integer function of left and right */
	OP_COMPUTE_FLOAT,
	OP_LOAD,	   /* result = `width` bytes, `immediate` bytes into the memory operand */
	OP_STORE,	   /* left goes there likewise */
	OP_STORE_CONSTANT, /* `immediate` goes to the memory operand */
	OP_COMPARE,	   /* sets the flags from left - (right, or if absent `immediate`) */
	OP_TEST,	   /* sets the flags from left & (right, or if absent `immediate`) */
	OP_THREAD_POINTER, /* result = the thread pointer */
	OP_PER_CPU_BASE,   /* result = this CPU's per-CPU base */
	OP_CURRENT_TASK,   /* result = the kernel's `current` */
};

struct operation {
	int64_t immediate;
	uint32_t scale;
	enum operation_kind kind;
	register_id result, left, right;
	uint8_t width;	/* the bytes that it works on; a pointer needs 8 */
	bool is_signed; /* OP_COPY, OP_LOAD and x86's OP_EXTRACT extend by the sign */
	bool sets_bits; /* OP_MODIFY makes the bits 1, which is how ppc64le builds a constant */
};

/* When a branch is taken, or an OP_SELECT takes `right`. The unsigned orderings come last. */
enum __attribute__((packed)) condition {
	CONDITION_OTHER,
	CONDITION_EQUAL,
	CONDITION_NOT_EQUAL,
	CONDITION_NEGATIVE,
	CONDITION_NOT_NEGATIVE,
	CONDITION_OVERFLOW,
	CONDITION_NO_OVERFLOW,
	CONDITION_GREATER,
	CONDITION_GREATER_OR_EQUAL,
	CONDITION_LESS,
	CONDITION_LESS_OR_EQUAL,
	CONDITION_ABOVE,
	CONDITION_ABOVE_OR_EQUAL,
	CONDITION_BELOW,
	CONDITION_BELOW_OR_EQUAL,
};

struct instruction {
	uint64_t address;
	uint64_t target;       /* of a direct branch, jump or call */
	register_set clobbers; /* not those of a callee: the ABI says which they are */
	struct memory_operand memory;
	struct operation operations[MAX_OPERATIONS];
	uint8_t operation_count;
	uint8_t length;
	uint8_t traits; /* of enum instruction_trait */
	enum control_kind control;
	enum condition condition;
	register_id target_register; /* of an indirect jump or call, after the operations */
	bool changes_flags;
	/* ppc64le has eight sets of flags, and its comparisons choose the ordering, not its
	 * branches. */
	uint8_t condition_set; /* which one `condition` is about */
	uint8_t kept_sets;     /* a bit for each that `changes_flags` leaves alone */
	bool compares_unsigned;
	bool is_movable;    /* known to decode alike at any address */
	bool is_padding;    /* a no-op */
	bool is_undecoded;  /* it may touch any memory, the stack too */
	bool is_unmeasured; /* an undecoded byte, where the next instruction need not start */
};

static inline bool changes_flags_of(const struct instruction *setter,
				    const struct instruction *user)
{
	return setter->changes_flags && !(setter->kept_sets >> user->condition_set & 1);
}

/* What `user` asks of the operands that `setter` compares. */
static inline enum condition condition_after(const struct instruction *setter,
					     const struct instruction *user)
{
	enum condition condition = user->condition;
	bool is_signed = condition >= CONDITION_GREATER && condition < CONDITION_ABOVE;
	if (is_signed && setter->compares_unsigned)
		return (enum condition)(condition - CONDITION_GREATER + CONDITION_ABOVE);
	return condition;
}
