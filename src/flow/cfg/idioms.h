/* What one system adds to machine code. flow/idioms fills this in; any hook may be null. */
#pragma once

#include "arch/common/instruction.h"

struct branch;
struct code;

struct cfg_idioms {
	/* For runtime functions that compilers call without describing them. */
	bool (*never_returns)(const char *callee_name);
	/* Corrects the branch of an instruction that is patched at run time. */
	void (*patch_branch)(const struct code *code, const struct instruction *instruction,
			     struct branch *branch);
	/* Whether loading from the variable of this name gives a per-CPU base. */
	bool (*holds_per_cpu_base)(const char *symbol_name);
	/* Likewise for a load from this far beyond the thread pointer. */
	bool (*has_per_cpu_base_at)(const struct code *code, int64_t offset);
	/* Code that nothing else reaches may be reached from the trap or tail call before it. */
	bool resumes_after_traps;
};
