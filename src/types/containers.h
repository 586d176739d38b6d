/* The current unit's records that contain a given type: what a pointer to it may be cast to. */
#pragma once

#include "types/source_type.h"

struct container {
	struct source_type *record;
	uint64_t offset; /* of the part */
};

/*
 * The records that start with the part, however deeply nested; with `is_anywhere`, also those that
 * have it as a later member. For a scalar, the records that end in a flexible array of it. The
 * provider owns the list.
 */
const struct container *containers_of(struct type_provider *provider, struct source_type *part,
				      bool is_anywhere, size_t *count);

/*
 * The headers of a byte's `buffer_name`: for Page, such as PageHeaderData and page_hdr. One that
 * ends in a flexible array of bytes lies before the buffer, and any other at its start.
 * For a record, the private one that it is the public handle of: Parser for xml_Parser.
 */
const struct container *containers_named_after(struct type_provider *provider,
					       struct source_type *part, size_t *count);

/* Whether a record starts with the members of another, as a macro gives them to each. */
bool containers_repeats(struct source_type *record, struct source_type *base);
/* The larger records that do so. They extend the base, though they do not contain it. */
const struct container *containers_repeating(struct type_provider *provider,
					     struct source_type *base, size_t *count);

/* Whether so many records start with this one that it must serve as a base class. */
bool containers_are_a_family(struct type_provider *provider, struct source_type *base);
