/*
 * The analyses of the binaries that samples fell in. They outlive recordings and profiles, so that
 * joining a profile anew analyses only the functions that are hit for the first time.
 */
#pragma once

#include "analysis/analysis.h"
#include "binary/running_kernel.h"

struct analysed_binary {
	struct analysis *analysis;
	struct running_kernel running; /* used only by a kernel or module with no code */
	const char *remedies[REASON_COUNT];
};

/* Zeroed, it is empty. */
struct analyses {
	VECTOR(struct analysed_binary *) all;
	struct map by_identity;
	bool serves_one_join; /* so it may load only the instructions that were hit */
};

void analyses_deinit(struct analyses *analyses);

/* Opens, side by side, the binaries that are not open yet. */
void analyses_open(struct analyses *analyses, const struct binary_identity *const *identities,
		   size_t count, const struct analysis_options *options);
/*
 * Lets analyses_open() open anew the binaries whose analysis has a fault. The old analysis stays
 * for the profiles that use it. False if there is none.
 */
bool analyses_retire_faulty(struct analyses *analyses);
/*
 * Retires all but those that are `hit`, and ends all but those that are `used`, which include the
 * former. Both sets are of pointers to a struct analysis.
 */
void analyses_prune(struct analyses *analyses, const struct map *used, const struct map *hit);
/* Null unless it was opened. */
struct analysed_binary *analyses_find(const struct analyses *analyses,
				      const struct binary_identity *identity);
/* As analysis_remedy(), whose every call takes memory, but asks only once for each reason. */
const char *analyses_remedy(struct analysed_binary *binary, enum reason reason);
