/*
 * Cycles and IPC from branch stacks. A stack gives the cycles from one taken branch to the next,
 * so the unit is a run: straight-line code that ends in a taken branch.
 *
 * A branch has the mean, minimum and maximum of all the runs that end in it. Its IPC is that of the
 * longest of them that is not rare, and holds for each instruction of that run that no run to an
 * earlier branch covers. A lone branch has no IPC.
 *
 * Processors now and then drop or repeat an entry, which joins the start of one run to the end of
 * another. Such a run counts for nothing if the code shows that it cannot have happened.
 */
#pragma once

#include <stddef.h>

#include "input/recording.h"
#include "model/facts.h"

/* Runs with the same ends, by ELF virtual address. */
struct timed_run {
	uint64_t last;	/* the branch */
	uint64_t first; /* or RUN_START_UNKNOWN */
	uint64_t count, cycles;
	uint32_t min_cycles, max_cycles;
};

struct instruction_cycles {
	double ipc;	       /* 0 if no run covers the instruction */
	uint64_t runs, cycles; /* that end in it */
	uint32_t min_cycles, max_cycles;
};

/*
 * One entry an instruction, which the caller frees; null if no run ends in the function.
 * `is_patched` says that a call or jump in the file may have run as a no-op.
 */
struct instruction_cycles *block_cycles_of(const struct function_facts *function,
					   const struct timed_run *runs, size_t run_count,
					   bool is_patched);
