/* All that reports need to know about one function. It depends on the binary alone. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "model/importer.h"
#include "model/reason.h"

enum __attribute__((packed)) access_kind {
	ACCESS_NONE,
	ACCESS_READ,
	ACCESS_WRITE,
	ACCESS_READ_WRITE, /* both bits */
};

enum __attribute__((packed)) control_kind {
	CONTROL_NEXT,
	CONTROL_BRANCH, /* conditional */
	CONTROL_JUMP,
	CONTROL_INDIRECT_JUMP,
	CONTROL_CALL,
	CONTROL_INDIRECT_CALL,
	CONTROL_RETURN,
	CONTROL_TRAP, /* execution does not go on */
	CONTROL_COUNT,
};

/* What bears on late samples. */
enum instruction_trait {
	TRAIT_FUSES = 1 << 0,	/* retires as one with a conditional branch that follows it */
	TRAIT_REPEATS = 1 << 1, /* an interrupt can arrive in its middle, as in `rep movs` */
	TRAIT_IDLES = 1 << 2,
	TRAIT_ENABLES_INTERRUPTS = 1 << 3,
	TRAIT_ATOMIC = 1 << 4,
	TRAIT_ENTRY = 1 << 5,		    /* a call arrives here */
	TRAIT_FOREIGN_PREDECESSOR = 1 << 6, /* also reached from code that is not listed */
	TRAIT_ENTERS_KERNEL = 1 << 7,
};

/* A register by its bit number in perf's `sample_regs_user`. */
typedef uint8_t sampled_register;
enum { SAMPLED_REGISTER_NONE = 0xff };

enum __attribute__((packed)) address_form {
	ADDRESS_UNKNOWN,   /* thread-local, per-CPU, or no access */
	ADDRESS_REGISTERS, /* base + index * scale + displacement */
	ADDRESS_IMAGE,	   /* displacement is an ELF virtual address: add the load bias */
	ADDRESS_FORM_COUNT,
};

struct address_expression {
	int64_t displacement;
	enum address_form form;
	sampled_register base, index;
	uint8_t scale;
	bool index_is_narrow, index_is_signed; /* only its low 32 bits count, extended so */
	bool is_overwritten; /* the instruction changes its base or index: no use afterwards */
};

enum __attribute__((packed)) relation {
	RELATION_NONE,
	RELATION_EXACT,	 /* the argument plus `offset` */
	RELATION_ONWARD, /* that plus an unknown amount, as in a loop over a buffer */
	RELATION_LIKELY, /* onward, unless a path has swapped it for another argument, as in strcmp
			  */
	RELATION_COUNT,
};

/* No convention has more registers for integer arguments. */
enum { MAX_ARGUMENTS = 8 };

/* An address in terms of what the function was called with. */
struct argument_offset {
	int32_t offset;
	uint8_t number; /* among the registers for integer arguments, from 0 */
	enum relation relation;
};

/* One instruction's memory access. */
struct access {
	uint64_t offset;  /* in `type`; an unknown array index counts as 0 */
	type_id type;	  /* TYPE_NONE unless the instruction's reason is REASON_NONE */
	string_id member; /* the path users see, such as "items[].a" or "a|b"; empty for a scalar */
	string_id route;  /* member numbers from `type` inward, anonymous levels too: "3.0.1" */
	string_id variable; /* where the object or scalar came from: "jiffies", "*MemPage.aData" */
	uint32_t size;
	uint32_t stride; /* of an index or a loop that steps the address; else 0 */
	enum access_kind kind;
	enum unknown_cause cause;
	bool is_guessed; /* nothing states the type or the union's arm: it only fits best */
	uint8_t default_arguments; /* how many of `type`'s last ones this unit leaves out */
	struct address_expression address;
	struct argument_offset argument; /* whatever the instruction's reason */
	struct argument_offset source;	 /* what a `rep movs` reads while it writes `argument` */
};

enum { NO_ACCESS = UINT32_MAX };

struct instruction_facts {
	uint64_t target; /* of a direct branch, jump or call; else 0 */
	uint32_t offset; /* from the function's start */
	uint32_t access; /* in `accesses`, or NO_ACCESS */
	/* Its predecessors other than the previous instruction, in `predecessors`. */
	uint32_t first_predecessor, predecessor_count;
	uint8_t length;
	uint8_t traits; /* of enum instruction_trait */
	/*
	 * A bit for each argument that is still in its register, and so can be passed by a jump
	 * from another function to this instruction. 0 in compiled code with debug information.
	 */
	uint8_t intact_arguments;
	enum control_kind control;
	enum reason reason;
	/* What the function's own reason hides: not-memory, stack or table; else REASON_NONE. */
	enum reason plain_reason;
	bool follows_previous; /* the previous instruction falls through, or returns, to it */
};

/* What a pointer points to: the outermost object that the function knows. */
struct place {
	uint64_t offset;    /* in `type`; an unknown array index counts as 0 */
	type_id type;	    /* never an array, but its element; TYPE_NONE if there is no place */
	string_id variable; /* as an access has it: "item_locks", "*string._M_p" */
	bool is_guessed;
	bool is_indexed; /* an unknown index went into the pointer */
	bool is_element; /* the variable is an array of `type` */
	/*
	 * The type comes from a variable's storage, or from the member that held the pointer. Else
	 * it is only what some pointer is declared as, and says no more than a callee's parameter.
	 */
	bool is_object;
};

/* What a call passes in one register. It has a place, a relation, or both. */
struct call_argument {
	struct place place;
	struct argument_offset argument; /* in terms of the caller's own arguments */
	uint8_t number;			 /* the callee's */
};

/*
 * A call, or a way out of the function that keeps its return address. Calls of one offset are
 * alternatives. An IFUNC's resolver has a tail call to each function that it can choose.
 */
struct call_facts {
	/* In this file, past any PLT stub or GOT slot; 0 if it is imported or computed. */
	uint64_t target;
	/* The name that the dynamic linker looks up. With a target too, either may be called. */
	string_id import;
	uint32_t offset;			 /* of the instruction, from the function's start */
	uint32_t first_argument, argument_count; /* in `arguments` */
	/* For a computed target: the instruction that loads it, perhaps this one; or NO_LOAD. */
	uint32_t load_offset;
	uint8_t length; /* of the instruction */
	bool is_tail;	/* a jump, or the last instruction if it falls into the next function */
};

enum { NO_LOAD = UINT32_MAX };

/*
 * One ELF symbol's code, so a `.cold` part has facts of its own. Ids refer to the binary's type
 * table. With a reason such as REASON_NO_DEBUGINFO the instructions are still listed, except for
 * REASON_NO_SYMBOL, which marks a gap between functions.
 */
struct function_facts {
	uint64_t start, size;
	uint64_t entry; /* where calls arrive: `start`, but for a `.cold` part its function's */
	string_id name; /* demangled */
	enum reason reason;
	enum language language; /* C, if it has no debug information */
	bool is_excerpt;	/* it has only some of the instructions, and no calls */
	uint32_t instruction_count, access_count, predecessor_count;
	struct instruction_facts *instructions;
	struct access *accesses;
	uint32_t *predecessors; /* numbers of instructions */

	uint32_t call_count, argument_count;
	struct call_facts *calls; /* by offset */
	struct call_argument *arguments;
};

/* Go reads an object's first byte to check for nil, whichever member lies there. */
bool access_is_nil_check(const struct type_table *table, const struct access *access);

/*
 * Says which of a function's instructions are needed, by setting their flags. It may be called on
 * any thread, and the ids in `whole` can only be compared with each other.
 */
struct excerpter {
	/* Marks the instructions whose accesses `choose` may read or keep; it can read none itself.
	 */
	void (*foresee)(void *context, const struct function_facts *whole, bool *is_examined);
	void (*choose)(void *context, const struct function_facts *whole, bool *is_kept);
	void *context;
};

/* Frees the arrays. */
void function_facts_deinit(struct function_facts *facts);
/* Keeps only these instructions, with their accesses, and no predecessors or calls. */
void function_facts_excerpt(struct function_facts *facts, const bool *is_kept);
/* Rewrites the ids in `facts` from the importer's source to its table. */
void function_facts_import(struct function_facts *facts, struct importer *importer);
/* The instruction that holds the address, or null. */
const struct instruction_facts *function_facts_instruction_at(const struct function_facts *facts,
							      uint64_t address);
/* The first call whose instruction holds the address, such as a return address less 1; or null. */
const struct call_facts *function_facts_call_at(const struct function_facts *facts,
						uint64_t address);
/* What the call passes as the argument of this number, or null if nothing is known of it. */
const struct call_argument *function_facts_argument(const struct function_facts *facts,
						    const struct call_facts *call, unsigned number);

static inline const struct access *
function_facts_access(const struct function_facts *facts,
		      const struct instruction_facts *instruction)
{
	return instruction->access == NO_ACCESS ? NULL : &facts->accesses[instruction->access];
}

/* "read", "write" or "read-write". */
const char *access_kind_name(enum access_kind kind);
