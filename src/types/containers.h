/* The records of the current unit that another is a part of. */
#pragma once

#include "types/source_type.h"

struct container {
	struct source_type *record;
	uint64_t offset; /* of the part */
};

/*
 * Those that start with the part, however deep inside; and with `is_anywhere`, those that have it
 * as any of their own members. For a scalar, those that end in a flexible array of it. The reader
 * owns the list.
 */
const struct container *containers_of(struct debug_reader *reader, struct source_type *part,
				      bool is_anywhere, size_t *count);

/* Whether so many records start with this one that it must be a base class, as C has them. */
bool containers_are_a_family(struct debug_reader *reader, struct source_type *base);
