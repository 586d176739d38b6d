/* What one system adds to control flow. flow/idioms fills this in; any hook may be null. */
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
	/* Code that nothing else reaches may be reached from the trap or tail call before it. */
	bool resumes_after_traps;
};
