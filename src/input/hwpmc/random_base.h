/*
 * FreeBSD 13 does not log where it loads a position-independent program. The base is a multiple of
 * the page size, though, and only the true one puts a call before each return address.
 */
#pragma once

#include "input/hwpmc/images.h"

/* Far more than a base needs, so that a library with no mapping leaves enough of the program's. */
enum { MAX_BASE_CLUES = 32 };

/* Zeroed but for the program, it has no clues. */
struct random_base {
	struct hwpmc_image *program;
	uint64_t clues[MAX_BASE_CLUES]; /* distinct return addresses that are in no mapping */
	size_t clue_count;
	struct mapping mapping; /* of the program's code; empty until that is found */
};

void random_base_add_clue(struct random_base *base, uint64_t address);
/* Sets the mapping if exactly one base agrees with enough clues. */
void random_base_find(struct random_base *base);
