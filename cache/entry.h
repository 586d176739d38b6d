/* An entry that is open for reading. For this room only. */
#pragma once

#include "cache/catalogue.h"
#include "cache/dictionary.h"
#include "cache/folder.h"

struct cache_entry {
	struct mapped_entry file;
	struct archive archive;
	struct catalogue catalogue;
	struct dictionary_reader dictionary;
};

/* Fills in a zeroed entry, whether or not its dependencies have changed. Deinit in any case. */
enum archive_state entry_init(struct cache_entry *entry, const char *folder,
			      const struct cache_key *key, struct type_table *types);
void entry_deinit(struct cache_entry *entry);
/* Reads every record. */
bool entry_is_sound(struct cache_entry *entry);

static inline enum shelf shelf_of_part(enum cache_part part)
{
	return part == CACHE_FACTS ? SHELF_FUNCTIONS : SHELF_LINES;
}
