#include "cache/health.h"

#include "base/memory.h"
#include "cache/entry.h"

struct entry_details cache_examine(const char *folder, const struct cache_file *file,
				   bool is_thorough)
{
	CLEANUP(type_table_deinit) struct type_table types = { 0 };
	CLEANUP(entry_deinit) struct cache_entry entry = { 0 };
	enum archive_state state = entry_init(&entry, folder, &file->key, &types);
	if (state != ARCHIVE_SOUND)
		return (struct entry_details){ .health = state == ARCHIVE_DAMAGED ? ENTRY_DAMAGED
										  : ENTRY_STALE };
	struct entry_details details = {
		.health = catalogue_is_current(&entry.catalogue) ? ENTRY_SOUND : ENTRY_STALE,
		.binary = memory_copy_string(entry.catalogue.summary.path),
		.function_count = entry.catalogue.listings.count,
		.type_count = entry.archive.record_counts[SHELF_TYPES],
	};
	if (is_thorough && !entry_is_sound(&entry))
		details.health = ENTRY_DAMAGED;
	return details;
}
