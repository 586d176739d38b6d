/* One function's instructions, cold parts included, and where each of them sends control. */
#pragma once

#include "abi/convention.h"
#include "arch/sweep.h"
#include "base/vector.h"
#include "flow/cfg/idioms.h"
#include "types/function_info.h"
#include "types/provider.h"

/* An instruction's index in address order. As a program point, it is just before that one. */
typedef uint32_t position;
enum { NOWHERE = UINT32_MAX };

/* The largest functions of real programs have a tenth as many. */
enum { MAX_INSTRUCTIONS = 1 << 18 };

enum __attribute__((packed)) branch_kind {
	BRANCH_NONE,
	BRANCH_CALL,
	BRANCH_TAIL_CALL,
	BRANCH_COMPUTED, /* through a jump table, or a tail call through a pointer */
	BRANCH_RETURN,
	BRANCH_TRAP,
};

/* An instruction's control flow, after thunks, run-time patches and exceptions are resolved. */
struct branch {
	register_set clobbers;		     /* of a call */
	const struct convention *convention; /* the callee's if it is described, else our own */
	struct source_type *callee;	     /* if it is direct and described */
	const char *callee_name;
	uint32_t stack_results; /* the bytes above the stack pointer that a call fills */
	position target;	/* of a jump inside the function */
	position other_target;	/* of a jump through a stub that chooses between two */
	position landing_pad;
	register_id target_register;
	enum branch_kind kind;
	bool falls_through;
};

struct code {
	const struct binary *binary;
	const struct arch *arch;
	struct type_provider *provider;
	struct decode_memo *decode_memo;
	struct function_info info; /* its `function` is null without debug information */
	const struct convention *convention;
	const struct cfg_idioms *idioms;
	VECTOR(struct instruction) instructions;
	VECTOR(struct branch) branches; /* by position */
	position entry;
};

/* Decodes into a `code` whose first three members are set. False if it is too large. */
bool code_read(struct code *code, const struct symbol *function);
/* Fills in `branches`, as far as each instruction itself shows. Needs `idioms`. */
void code_find_branches(struct code *code);
void code_deinit(struct code *code);

/* The first instruction at or after the address. */
position code_position_from(const struct code *code, uint64_t address);
/* The instruction that starts at the address, or NOWHERE. */
position code_position_of(const struct code *code, uint64_t address);

static inline position code_end(const struct code *code)
{
	return (position)code->instructions.count;
}

/* A sweep over the range, or up to the end of its section. */
struct sweep code_sweep(const struct code *code, struct code_range range);

/* A conditional return is a branch to the next instruction that names the link register. */
static inline bool code_may_return(const struct code *code, position at)
{
	const struct instruction *instruction = &code->instructions.items[at];
	return code->branches.items[at].kind == BRANCH_RETURN ||
	       (instruction->control == CONTROL_BRANCH &&
		instruction->target_register != NO_REGISTER);
}
