/* The files in the cache's folder that are dtprof's own. No other is listed, or ever removed. */
#pragma once

#include <stdbool.h>
#include <time.h>

#include "base/error.h"
#include "base/vector.h"
#include "cache/key.h"

/* After an entry's name, while it is being written. */
#define TEMPORARY_SUFFIX ".tmp-XXXXXX"

struct cache_file {
	char *path;
	struct cache_key key;
	uint64_t size;
	struct timespec used_at;
	bool is_temporary, is_removed;
};

struct inventory {
	VECTOR(struct cache_file) files; /* the least recently used first */
	uint64_t size;			 /* of those that are not removed */
	uint64_t removed_count, removed_size;
};

/* The path of an entry, which the caller frees. */
char *inventory_path(const char *folder, const struct cache_key *key);

/* Fills in a zeroed inventory. A folder that does not exist is empty. */
MUST_USE struct error *inventory_read(struct inventory *inventory, const char *folder);
void inventory_deinit(struct inventory *inventory);
MUST_USE struct error *inventory_remove(struct inventory *inventory, struct cache_file *file);
/* Removes what killed writers left, and then entries until the rest are within the limit. */
MUST_USE struct error *inventory_trim(struct inventory *inventory, uint64_t limit);
