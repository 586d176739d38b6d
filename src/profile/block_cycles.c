#include "profile/block_cycles.h"

#include "base/memory.h"
#include "base/vector.h"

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

struct instruction_cycles *block_cycles_of(const struct function_facts *function,
					   const struct timed_run *runs, size_t run_count)
{
	struct instruction_cycles *figures = NULL;
	AUTO_FREE struct longest_run *longest = NULL;
	for (size_t i = 0; i < run_count; i++) {
		uint32_t first, last;
		if (!runs[i].count || !number_of(function, runs[i].last, &last))
			continue;
		if (!figures) {
			figures = ALLOCATE(struct instruction_cycles, function->instruction_count);
			longest = ALLOCATE(struct longest_run, function->instruction_count);
		}
		add_to_branch(&figures[last], &runs[i]);
		if (number_of(function, runs[i].first, &first) && first < last)
			keep_if_longest(&longest[last], first, &runs[i]);
	}
	if (figures)
		spread_ipc(figures, longest, function->instruction_count);
	return figures;
}
