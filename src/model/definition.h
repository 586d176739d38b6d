/* Where a binary's debug information defines a name, in terms that hold for every reader. */
#pragma once

#include <stdbool.h>

#include "base/vector.h"

struct definition {
	uint64_t key;  /* a hash of the name */
	uint64_t unit; /* the offset of the skeleton that leads to its .dwo file, or 0 */
	uint64_t die;
	bool is_in_dwz_file, is_in_types_section;
	bool has_next; /* the one after it has the same key */
};

typedef VECTOR(struct definition) definition_vector;

static inline const struct definition *definition_next(const struct definition *definition)
{
	return definition->has_next ? definition + 1 : NULL;
}

/* Sets `has_next` in definitions that are sorted by key. */
static inline void definitions_link(definition_vector *all)
{
	for (size_t i = 1; i < all->count; i++)
		all->items[i - 1].has_next = all->items[i - 1].key == all->items[i].key;
}
