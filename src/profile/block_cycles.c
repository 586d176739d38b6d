#include "profile/block_cycles.h"

#include "base/memory.h"
#include "base/vector.h"

/*
 * A run with under one in this many of its branch's is rare. The code cannot disprove every false
 * run, and on a Skylake those are about one in a hundred.
 */
enum { RARE_RUN = 20 };

struct longest_run {
	uint32_t first; /* an instruction's number */
	uint64_t count, cycles;
};

static bool number_of(const struct function_facts *function, uint64_t address, uint32_t *number)
{
	const struct instruction_facts *found = function_facts_instruction_at(function, address);
	if (found)
		*number = (uint32_t)(found - function->instructions);
	return found;
}

static void add_to_branch(struct instruction_cycles *branch, const struct timed_run *run)
{
	branch->min_cycles =
		branch->runs ? MIN(branch->min_cycles, run->min_cycles) : run->min_cycles;
	branch->max_cycles = MAX(branch->max_cycles, run->max_cycles);
	branch->runs += run->count;
	branch->cycles += run->cycles;
}

static void keep_if_longest(struct longest_run *longest, uint32_t first,
			    const struct timed_run *run)
{
	if (!longest->count || first < longest->first)
		*longest = (struct longest_run){ .first = first };
	if (first == longest->first) {
		longest->count += run->count;
		longest->cycles += run->cycles;
	}
}

static void spread_ipc(struct instruction_cycles *figures, const struct longest_run *longest,
		       uint32_t instruction_count)
{
	AUTO_VECTOR(uint32_t) uncovered = { 0 };
	for (uint32_t last = 0; last < instruction_count; last++) {
		const struct longest_run *run = &longest[last];
		if (!figures[last].runs)
			vector_push(&uncovered, last);
		if (!run->cycles)
			continue;
		double ipc = (last - run->first + 1) * (double)run->count / (double)run->cycles;
		figures[last].ipc = ipc;
		while (uncovered.count && *vector_last(&uncovered) >= run->first)
			figures[vector_pop(&uncovered)].ipc = ipc;
	}
}

/* For each instruction, the earliest from which it is reached with no taken branch. Free it. */
static uint32_t *find_earliest_starts(const struct function_facts *function, bool is_patched)
{
	uint32_t *starts = ALLOCATE(uint32_t, function->instruction_count);
	for (uint32_t i = 1; i < function->instruction_count; i++) {
		enum control_kind control = function->instructions[i - 1].control;
		bool falls_through =
			is_patched || control == CONTROL_NEXT || control == CONTROL_BRANCH;
		starts[i] = falls_through ? starts[i - 1] : i;
	}
	return starts;
}

/* A run that can have happened, by the numbers of its instructions. */
struct possible_run {
	const struct timed_run *timed;
	uint32_t first, last; /* equal if the start is not known */
};

struct instruction_cycles *block_cycles_of(const struct function_facts *function,
					   const struct timed_run *runs, size_t run_count,
					   bool is_patched)
{
	AUTO_FREE uint32_t *earliest = find_earliest_starts(function, is_patched);
	AUTO_VECTOR(struct possible_run) possible = { 0 };
	for (const struct timed_run *run = runs; run < runs + run_count; run++) {
		uint32_t first, last;
		if (run->count && number_of(function, run->last, &last) &&
		    number_of(function, run->first == RUN_START_UNKNOWN ? run->last : run->first,
			      &first) &&
		    first >= earliest[last])
			vector_push(&possible, (struct possible_run){ run, first, last });
	}
	if (!possible.count)
		return NULL;

	struct instruction_cycles *figures =
		ALLOCATE(struct instruction_cycles, function->instruction_count);
	AUTO_FREE struct longest_run *longest =
		ALLOCATE(struct longest_run, function->instruction_count);
	vector_for_each(run, &possible)
		add_to_branch(&figures[run->last], run->timed);
	vector_for_each(run, &possible)
		if (run->first < run->last &&
		    run->timed->count >= figures[run->last].runs / RARE_RUN)
			keep_if_longest(&longest[run->last], run->first, run->timed);
	spread_ipc(figures, longest, function->instruction_count);
	return figures;
}
