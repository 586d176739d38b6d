#include "input/hwpmc/random_base.h"

/*
 * Under one address in ten follows a call by chance, so six do at under one base in a million.
 * A clue may be no address of the program, so a few are tried as the one that surely is.
 */
enum { MIN_CLUES = 6, MAX_ANCHORS = 4 };
/* Above the code of any program, and so a bound on the search in a damaged file. */
enum { MAX_CODE_SIZE = 1 << 30 };

void random_base_add_clue(struct random_base *base, uint64_t address)
{
	if (base->clue_count == MAX_BASE_CLUES)
		return;
	for (size_t i = 0; i < base->clue_count; i++)
		if (base->clues[i] == address)
			return;
	base->clues[base->clue_count++] = address;
}

static bool agrees(const struct random_base *base, const struct mapping *mapping)
{
	size_t inside = 0;
	for (size_t i = 0; i < base->clue_count; i++) {
		if (base->clues[i] <= mapping->start || base->clues[i] > mapping->end)
			continue;
		if (!hwpmc_follows_call(mapping, base->clues[i]))
			return false;
		inside++;
	}
	return inside >= MIN_CLUES;
}

/* Tries each base that puts the anchor in the code, and gives the number that agree. */
static size_t try_anchor(const struct random_base *base, uint64_t anchor, struct mapping *found)
{
	const struct code_range *code = &base->program->layout.code[0];
	uint64_t size = MIN(code->end - code->start, (uint64_t)MAX_CODE_SIZE);
	size_t count = 0;
	for (uint64_t offset = (anchor - code->start) % HWPMC_PAGE_SIZE; offset <= size;
	     offset += HWPMC_PAGE_SIZE) {
		uint64_t start = anchor - offset;
		const struct mapping mapping = { start, start + size, code->start - start,
						 .image = base->program };
		if (agrees(base, &mapping)) {
			*found = mapping;
			count++;
		}
	}
	return count;
}

void random_base_find(struct random_base *base)
{
	struct mapping found = { 0 };
	size_t count = 0;
	for (size_t i = 0; base->clue_count >= MIN_CLUES && i < MAX_ANCHORS && !count; i++)
		count = try_anchor(base, base->clues[i], &found);
	if (count == 1)
		base->mapping = found;
}
