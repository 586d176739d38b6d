/*
 * Which file lies at which address. A zeroed space is empty.
 *
 * It is a treap whose nodes are shared between copies, so a fork costs nothing, and a change costs
 * the logarithm of the number of mappings however many processes inherited them.
 */
#pragma once

#include <stdint.h>

struct mapping {
	uint64_t start, end;
	uint64_t to_position; /* added to an address, with wrap-around */
	union {		      /* each reader has its own account of files */
		struct mapped_file *file;
		struct hwpmc_image *image;
	};
	uint64_t shared_object; /* stands for what a MAP_SHARED mapping shows; else 0 */
	uint64_t to_offset;	/* added to an address, gives the offset in that */
};

/* Where the main program's code was loaded. A linker makes one segment of it, and BOLT adds one. */
struct program_code {
	struct mapping segments[2];
	uint8_t count;
};

struct address_space {
	struct mapping_node *root;
	struct program_code program;
};

void address_space_deinit(struct address_space *space);
/* Drops what `space` held. */
void address_space_copy(struct address_space *space, const struct address_space *original);
/* Replaces whatever lay in the mapping's range. */
void address_space_map(struct address_space *space, const struct mapping *mapping);
/* Null if there is none. The result lasts until the next change. */
const struct mapping *address_space_find(const struct address_space *space, uint64_t address);
