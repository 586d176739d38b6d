/*
 * A calling convention: its registers, and how it passes a value of each type. To add one, define
 * it in a file of its own and list it in abi.c.
 */
#pragma once

#include "arch/arch.h"
#include "types/source_type.h"

enum { WORD = 8, MAX_WORDS_IN_REGISTERS = 2 };
/* Go spreads one value over as many registers as it has. */
enum { MAX_SCALARS_IN_REGISTERS = 16 };

enum passing_mode {
	PASS_IN_DOUBT,
	PASS_IN_REGISTERS, /* on the stack if too few are left */
	PASS_ON_STACK,	   /* of an argument only */
	PASS_BY_ADDRESS,
};

/* How a value is passed, before any registers are counted. */
struct passing_class {
	enum passing_mode mode;
	/* The offset in the value of what each general register holds. */
	uint8_t word_offsets[MAX_SCALARS_IN_REGISTERS];
	uint8_t word_count, float_count;
	uint8_t skipped_words; /* general registers that it uses up without being in them */
	uint64_t alignment;    /* 0 if its place on the stack is in doubt */
};

enum role { ROLE_ARGUMENT, ROLE_RESULT };

/* Registers in the order in which values take them. */
struct register_sequence {
	const register_id *ids;
	size_t count;
};

/* General registers through which code reaches its variables. Calls keep the last two. */
struct linkage_registers {
	register_id entry; /* holds the function's own address as it starts */
	register_id toc;   /* see binary_toc() */
	register_id thread;
};

extern const struct linkage_registers elfv2_linkage;

/* What Go's compiler and runtime set registers aside for. */
struct go_registers {
	register_id goroutine;
	register_id barrier_buffer; /* what a write barrier returns */
	register_id nil_check;	    /* a check loads a byte into it; NO_REGISTER if it is a test */
	register_set scratch;	    /* any call of a runtime helper may change these */
	register_set zeroing, copying; /* what Duff's devices change */
	bool is_kept_by_assembly;      /* the goroutine's register is */
};

struct convention {
	/* The type is no pointer, and is trivial to copy. */
	struct passing_class (*classify)(struct source_type *type, enum role role);
	struct register_sequence integer_arguments, integer_results;
	size_t float_argument_count;
	/* Holds the address of a result that is returned in memory. May be the first argument. */
	register_id result_address;
	register_id closure; /* holds the called closure's address, if `has_closures` */
	bool has_closures;
	register_set clobbers;			 /* what a call may change */
	register_set zeros;			 /* these hold 0 throughout */
	const struct linkage_registers *linkage; /* null if there are none */
	const struct go_registers *go;		 /* in Go's conventions */
	uint8_t reserved_stack; /* the bytes between the stack pointer and a call's arguments */

	bool returns_result_address; /* the callee hands back the address that it was given */
	/* An argument that finds too few registers leaves them to later ones. */
	bool fills_leftover_registers;
	bool starts_pairs_at_even_registers; /* if the value is aligned to two words */
	/* The size of a result does not tell which registers it takes. */
	bool has_unspecified_results;
	bool has_result_lists; /* several results take registers as arguments do */
};
