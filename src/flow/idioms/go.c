/* Go's code: the runtime's helpers that keep registers or never return, and nil checks. */
#include <fnmatch.h>
#include <string.h>

#include "arch/x86_64/x86_64.h"
#include "flow/idioms/go_types.h"
#include "flow/idioms/idioms.h"

static bool never_returns(const char *callee)
{
	static const char *const patterns[] = {
		"gopanic",	 "goPanic*",	    "panic[A-BD-Z]*", "panicdivide",
		"panicdottype?", "panicmakeslice*", "panicmem*",      "panicnildottype",
		"panicoverflow", "panicrangestate", "panicshift",     "panicunsafes*",
		"panicwrap",	 "throw",	    "fatal",	      "fatalthrow",
		"Goexit",
	};
	const char *name = go_runtime_name(callee);
	for (size_t i = 0; name && i < ARRAY_SIZE(patterns); i++)
		if (name[0] == patterns[i][0] && fnmatch(patterns[i], name, 0) == 0)
			return true;
	return false;
}

/* A few of the runtime's functions keep most registers. */
static void narrow_clobbers(const struct go_registers *go, const char *name, register_set *clobbers)
{
	/* Since Go 1.21 a write barrier returns a buffer. Before, it did the store. */
	if (text_starts_with(name, "gcWriteBarrier"))
		*clobbers = go->scratch | (fnmatch("gcWriteBarrier[1-8]", name, 0)
						   ? 0
						   : register_bit(go->barrier_buffer));
	else if (strcmp(name, "duffzero") == 0)
		*clobbers = go->scratch | go->zeroing;
	else if (strcmp(name, "duffcopy") == 0)
		*clobbers = go->scratch | go->copying;
}

/* The branches so far are those before the instruction. */
static bool follows_morestack(const struct code *code)
{
	for (size_t at = code->branches.count; at-- && code->branches.items[at].falls_through;)
		if (code->branches.items[at].kind == BRANCH_CALL)
			return text_starts_with(code->branches.items[at].callee_name ?: "",
						"runtime.morestack");
	return false;
}

static void patch_branch(const struct code *code, const struct instruction *instruction,
			 struct branch *branch)
{
	/* With a larger stack the function starts again, and its arguments are what they were. */
	if (instruction->control == CONTROL_JUMP && branch->target == code->entry &&
	    follows_morestack(code)) {
		branch->kind = BRANCH_TRAP;
		branch->target = NOWHERE;
	}
	if (instruction->control != CONTROL_CALL)
		return;
	/* A call to one of Duff's devices leads into its middle. */
	const struct symbol *callee = binary_symbol_at(code->binary, instruction->target);
	if (callee)
		narrow_clobbers(go_registers_of(code), go_runtime_name(callee->name) ?: "",
				&branch->clobbers);
}

/* `test %al,(%reg)`, or a load of a byte into the assembler's scratch register. */
static bool is_nil_check(const struct code *code, const struct instruction *instruction)
{
	const struct memory_operand *memory = &instruction->memory;
	if (memory->size != 1 || memory->access != ACCESS_READ || memory->displacement ||
	    memory->index != NO_REGISTER)
		return false;
	if (!instruction->operation_count)
		return true;
	const struct operation *last = &instruction->operations[instruction->operation_count - 1];
	register_id scratch = go_registers_of(code)->nil_check;
	if (scratch != NO_REGISTER)
		return last->result == scratch || last->result >= FIRST_TEMPORARY;
	return last->kind == OP_TEST && last->right == X86_RAX;
}

/* The data of a slice or a string goes by the name of what holds it. */
static bool is_library_detail(const struct source_type *record, const char *member)
{
	(void)member;
	return text_starts_with(record->name ?: "", "[]") ||
	       strcmp(record->name ?: "", "string") == 0;
}

void idioms_add_go(struct idioms *idioms)
{
	idioms->cfg.never_returns = never_returns;
	idioms->cfg.patch_branch = patch_branch;
	idioms->types.add_claims = go_add_claims;
	idioms->types.claim_at_root = go_claim_at_root;
	idioms->types.is_library_detail = is_library_detail;
	idioms->types.is_type_safe = true;
	idioms->types.has_loose_locations = true;
	idioms->is_null_check = is_nil_check;
}
