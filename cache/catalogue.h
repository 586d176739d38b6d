/*
 * An entry's table of contents.
 *
 *	catalogue = path debug-problem has-debug anchor anchor-address
 *		    count (path stamp)...  count (gap size facts-record lines-record)...
 */
#pragma once

#include "cache/bytes.h"
#include "cache/cache.h"

struct listing {
	uint64_t start, size;
	uint32_t records[2]; /* by cache_part: the record's number plus one, or 0 */
};

typedef VECTOR(struct listing) listing_vector;

/* Its strings are in the bytes that it was read from. */
struct catalogue {
	struct cache_summary summary;
	VECTOR(struct dependency) dependencies;
	listing_vector listings; /* by address */
};

void catalogue_deinit(struct catalogue *catalogue);
bool catalogue_get(struct catalogue *catalogue, struct byte_reader bytes);
void catalogue_put(byte_vector *bytes, const struct cache_summary *summary,
		   const listing_vector *listings);
/* The listing that holds the address, or null. */
const struct listing *catalogue_find(const struct catalogue *catalogue, uint64_t address);
/* Whether every dependency is as it was. */
bool catalogue_is_current(const struct catalogue *catalogue);
