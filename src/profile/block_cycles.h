/*
 * Cycles and IPC from branch stacks. A stack gives the cycles from one taken branch to the next,
 * so the unit is a run: straight-line code that ends in a taken branch.
 *
 * The figures are defined as perf's are. A branch has the mean, minimum and maximum of all the runs
 * that end in it. Its IPC is that of the longest of them, and holds for each instruction of that
 * run that no run to an earlier branch covers. A lone branch has no IPC.
 */
#pragma once

#include <stddef.h>

#include "model/facts.h"

/* Runs with the same ends, by ELF virtual address. */
struct timed_run {
	uint64_t last;	/* the branch */
	uint64_t first; /* outside the function if it is not known */
	uint64_t count, cycles;
	uint32_t min_cycles, max_cycles;
};

struct instruction_cycles {
	double ipc;	       /* 0 if no run covers the instruction */
	uint64_t runs, cycles; /* that end in it */
	uint32_t min_cycles, max_cycles;
};

/* One entry an instruction, which the caller frees; null if no run ends in the function. */
struct instruction_cycles *block_cycles_of(const struct function_facts *function,
					   const struct timed_run *runs, size_t run_count);
