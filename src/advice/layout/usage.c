#include "advice/layout/usage.h"

#include "base/memory.h"

/*
 * Each step of the search goes through all uses and rivalries, and the faint ones decide nothing.
 */
enum { MAX_USES = 1024, MAX_RIVALRIES = 256 };
/* Of the heaviest use. Below it lie set-up code and stray samples. */
#define HOT_FRACTION 0.04

void usage_deinit(struct usage *usage)
{
	vector_deinit(&usage->functions);
	vector_deinit(&usage->uses);
	vector_deinit(&usage->rivalries);
	free(TAKE(usage->member_percents));
}

int span_compare(const void *left, const void *right)
{
	const struct span *a = left, *b = right;
	return COMPARE(a->member, b->member) ?: COMPARE(a->offset, b->offset) ?: COMPARE(a->size, b->size);
}

static int compare_places(const void *left, const void *right)
{
	const struct use *a = left, *b = right;
	return COMPARE(a->function, b->function) ?: span_compare(&a->span, &b->span);
}

static int compare_weights(const void *left, const void *right)
{
	const struct use *a = left, *b = right;
	return COMPARE(b->weight, a->weight) ?: compare_places(a, b);
}

static int compare_functions(const void *left, const void *right)
{
	const struct use *a = left, *b = right;
	return COMPARE(a->function, b->function) ?: compare_weights(a, b);
}

void usage_add_once(struct usage *usage, size_t first, const struct use *use)
{
	for (size_t i = first; i < usage->uses.count; i++)
		if (!compare_places(&usage->uses.items[i], use))
			return;
	vector_push(&usage->uses, *use);
}

void usage_add_rivalry(struct usage *usage, const struct rivalry *rivalry)
{
	const struct span *spans = rivalry->spans;
	if (spans[0].member == spans[1].member || usage->rivalries.count == MAX_RIVALRIES)
		return;
	vector_for_each(known, &usage->rivalries)
		for (int side = 0; side < 2; side++)
			if (!span_compare(&known->spans[side], &spans[0]) &&
			    !span_compare(&known->spans[!side], &spans[1]))
				return;
	vector_push(&usage->rivalries, *rivalry);
}

void usage_settle(struct usage *usage)
{
	vector_sort(&usage->uses, compare_places);
	size_t kept = 0;
	vector_for_each(use, &usage->uses) {
		if (kept && !compare_places(&usage->uses.items[kept - 1], use))
			usage->uses.items[kept - 1].weight += use->weight;
		else
			usage->uses.items[kept++] = *use;
	}
	usage->uses.count = kept;
	vector_sort(&usage->uses, compare_weights);
	usage->uses.count = MIN(kept, MAX_USES);
	vector_sort(&usage->uses, compare_functions);
}

double usage_hot_weight(const struct usage *usage)
{
	double heaviest = 0;
	vector_for_each(use, &usage->uses)
		heaviest = MAX(heaviest, use->weight);
	return heaviest * HOT_FRACTION;
}
