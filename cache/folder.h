/* The cache's folder: where it is, and the entries in it as files. */
#pragma once

#include <stdbool.h>

#include "base/error.h"
#include "cache/key.h"

/* The folder need not exist. The caller frees its path. */
MUST_USE struct error *cache_folder_find(char **folder);
/* Says, the first time only, that results are not kept. It destroys the error. */
void cache_warn_once(struct error *error);

/* In bytes: DTPROF_CACHE_LIMIT, or the default if that is unset or no size. */
uint64_t cache_size_limit(void);
/* Reads "4096", "500M", "1.5 GB" and the like. */
bool cache_parse_size(const char *text, uint64_t *size);

struct mapped_entry {
	const uint8_t *bytes;
	size_t size;
};

/* Empty unless it is a regular file of this user's. */
struct mapped_entry folder_map_entry(const char *folder, const struct cache_key *key);
void folder_unmap_entry(struct mapped_entry *entry);
void folder_mark_used(const char *folder, const struct cache_key *key);
/* Replaces the entry at one stroke, and keeps the folder within its limit. A failure warns. */
void folder_write_entry(const char *folder, const struct cache_key *key, const uint8_t *bytes,
			size_t size);
