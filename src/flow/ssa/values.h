/*
 * The values of a function, each defined once. A register holds a term: a value plus a constant.
 * Constants are folded out of all arithmetic, so `(i + 4) * 8 + 8` is `i * 8` plus 40, and a
 * pointer to a member and a pointer to its struct are one value, with all their evidence in common.
 */
#pragma once

#include "base/map.h"
#include "flow/cfg/code.h"

typedef uint32_t value_id;

/* The values that every function starts with. */
enum root {
	UNDEFINED, /* what no correct program reads */
	ROOT_ZERO,
	ROOT_IMAGE,	   /* address 0 of the ELF file */
	ROOT_FRAME,	   /* the CFA */
	ROOT_THREAD,	   /* the thread pointer */
	ROOT_THREAD_BLOCK, /* this file's thread-local variables */
	ROOT_PER_CPU,
	ROOT_CURRENT_TASK,
	ROOT_COUNT,
};

struct term {
	int64_t offset;
	value_id value;
};

enum __attribute__((packed)) value_kind {
	VALUE_ROOT,
	VALUE_IMPORT,	/* the address of another file's symbol */
	VALUE_ENTRY,	/* what a register held at the function's entry */
	VALUE_OPAQUE,	/* `left`, if any, is the pointer that a string instruction moved along */
	VALUE_COMPUTED, /* from `left`, in a way that is not modelled */
	VALUE_LOAD,
	VALUE_RESULT, /* of a call, in result register number `constant` */
	VALUE_PHI,    /* of paths, or of a conditional move's choices */
	VALUE_SUM,    /* `constant` is the image address that was indexed, if any */
	VALUE_SCALED,
	VALUE_NARROW, /* the low bytes of `left` */
	VALUE_MASKED,
};

/* What the code does with a value. */
enum use {
	USE_ADDRESS = 1 << 0,
	USE_CALLED = 1 << 1,
	USE_INTEGER = 1 << 2,
	USE_FLOAT = 1 << 3,
	USE_ADDEND = 1 << 4, /* as integers and pointers both can be */
};

struct value {
	union {
		struct term address; /* of a load */
		struct {
			value_id left, right;
		};
		struct {
			uint32_t first_input, input_count;
		};
		const char *import;
	};
	int64_t constant;

	position at;
	enum value_kind kind;
	uint8_t width;
	uint8_t uses; /* of enum use */
	bool is_signed;
	bool is_live; /* see ssa_mark_live() */
};

struct phi_input {
	struct term term;
	position from;
	bool is_from_later; /* along a back edge */
};

struct values {
	VECTOR(struct value) all; /* a value comes after its operands, but for those of loops */
	VECTOR(struct phi_input) inputs;
	struct map known;	/* from the hash of an operation to its value */
	struct map recent_phis; /* likewise; only phis at one position can be equal */
	position last_phi_at;
	position now; /* the instruction that is being interpreted */
};

/* Leaves only the roots. */
void values_reset(struct values *values);
void values_deinit(struct values *values);

static inline struct value *values_get(const struct values *values, value_id id)
{
	return &values->all.items[id];
}

static inline struct phi_input *values_inputs(const struct values *values, const struct value *phi)
{
	return &values->inputs.items[phi->first_input];
}

static inline int64_t wrapping_sum(int64_t left, int64_t right)
{
	return (int64_t)((uint64_t)left + (uint64_t)right);
}

static inline int64_t wrapping_difference(int64_t left, int64_t right)
{
	return (int64_t)((uint64_t)left - (uint64_t)right);
}

static inline int64_t wrapping_product(int64_t left, int64_t right)
{
	return (int64_t)((uint64_t)left * (uint64_t)right);
}

static inline struct term term_of(value_id value, int64_t offset)
{
	return (struct term){ offset, value };
}

static inline struct term term_plus(struct term term, int64_t offset)
{
	return term_of(term.value, wrapping_sum(term.offset, offset));
}

static inline bool term_equal(struct term left, struct term right)
{
	return left.value == right.value && left.offset == right.offset;
}

static inline struct term values_add(struct values *values, struct value value)
{
	vector_reserve(&values->all, values->all.count + 1);
	values->all.items[values->all.count] = value;
	return term_of((value_id)values->all.count++, 0);
}

/* These are hash-consed: the same operands give the same value. */
struct term values_import(struct values *values, const char *name);
struct term values_sum(struct values *values, struct term left, struct term right);
struct term values_scale(struct values *values, struct term term, int64_t factor);
struct term values_narrow(struct values *values, struct term term, unsigned width, bool is_signed);
/* A phi of the inputs from `first_input` on. They are dropped if an equal phi exists. */
struct term values_phi(struct values *values, position at, uint32_t first_input);
/*
 * For each value, the term that it equals: itself, unless it is a phi that only ever holds one
 * term. Null if the optimistic iteration does not converge. The caller frees them.
 */
struct term *values_find_trivial_phis(const struct values *values);

/* The low `width` bytes of a number, from 1 to 8. */
int64_t values_extend(int64_t number, unsigned width, bool is_signed);
/* The value that this one is the low bytes of, else itself. */
value_id values_widest(const struct values *values, value_id id);
void values_note_use(struct values *values, value_id id, enum use use);
