#include "profile/analyses.h"

#include <malloc.h>

#include "base/memory.h"

static void destroy(struct analysed_binary *binary)
{
	analysis_destroy(binary->analysis);
	running_kernel_deinit(&binary->running);
	free(binary);
}

void analyses_deinit(struct analyses *analyses)
{
	vector_for_each(binary, &analyses->all)
		destroy(*binary);
	vector_deinit(&analyses->all);
	map_deinit(&analyses->by_identity);
}

struct analysed_binary *analyses_find(const struct analyses *analyses,
				      const struct binary_identity *identity)
{
	return map_get_pointer(&analyses->by_identity, binary_identity_hash(identity));
}

void analyses_open(struct analyses *analyses, const struct binary_identity *const *identities,
		   size_t count, const struct analysis_options *options)
{
	AUTO_VECTOR(struct analysis_request) requests = { 0 };
	for (size_t i = 0; i < count; i++) {
		if (analyses_find(analyses, identities[i]))
			continue;
		struct analysed_binary *binary = ALLOCATE(struct analysed_binary, 1);
		binary->running.named_list = options->kallsyms;
		vector_push(&analyses->all, binary);
		map_put_pointer(&analyses->by_identity, binary_identity_hash(identities[i]),
				binary);
		vector_push(&requests,
			    (struct analysis_request){ identities[i], &binary->analysis });
	}
	analysis_create_all(requests.items, requests.count, options);
}

/* Retires the faulty ones and, unless `wanted` is null, those that it does not list. */
static bool retire(struct analyses *analyses, const struct map *wanted)
{
	CLEANUP(map_deinit) struct map all = analyses->by_identity;
	analyses->by_identity = (struct map){ 0 };
	for (size_t i = 0; i < all.capacity; i++) {
		struct analysed_binary *binary = all.entries[i].pointer;
		if (binary && !analysis_has_fault(binary->analysis) &&
		    (!wanted || map_get(wanted, (uintptr_t)binary->analysis)))
			map_put_pointer(&analyses->by_identity, all.entries[i].key, binary);
	}
	return analyses->by_identity.count < all.count;
}

bool analyses_retire_faulty(struct analyses *analyses)
{
	return retire(analyses, NULL);
}

void analyses_prune(struct analyses *analyses, const struct map *used, const struct map *hit)
{
	retire(analyses, hit);
	size_t kept = 0, count = analyses->all.count;
	vector_for_each(binary, &analyses->all) {
		if (map_get(used, (uintptr_t)(*binary)->analysis))
			analyses->all.items[kept++] = *binary;
		else
			destroy(*binary);
	}
	analyses->all.count = kept;
	if (kept < count)
		malloc_trim(0);
}

const char *analyses_remedy(struct analysed_binary *binary, enum reason reason)
{
	if (!binary->remedies[reason])
		binary->remedies[reason] = analysis_remedy(binary->analysis, reason);
	return binary->remedies[reason];
}
