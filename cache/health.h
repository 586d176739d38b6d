/* Whether an entry is sound, and what it holds. */
#pragma once

#include "cache/inventory.h"

enum entry_health {
	ENTRY_SOUND,
	ENTRY_STALE, /* of another version of dtprof, or a debug file has changed */
	ENTRY_DAMAGED,
	ENTRY_HEALTH_COUNT,
};

struct entry_details {
	enum entry_health health;
	char *binary; /* null if it is not known; the caller frees it */
	uint64_t function_count, type_count;
};

/* `is_thorough` checks every record, and not only the catalogue. */
struct entry_details cache_examine(const char *folder, const struct cache_file *file,
				   bool is_thorough);
