/*
 * Checksums would stop every mutation, so the input is an entry before it is packed:
 *
 *	input = count (shelf record-count size bytes)...  catalogue
 */
#include "cache/entry.h"
#include "fuzz.h"
#include "scratch_folder.h"

static const struct cache_key key = { { 1 } };

static void write_entry(struct byte_reader input)
{
	CLEANUP(archive_deinit) struct archive archive = { 0 };
	for (uint32_t count = get_below(&input, 16); count; count--) {
		enum shelf shelf = get_below(&input, SHELF_COUNT);
		struct block block = { .record_count = get_word(&input) };
		block.size = get_count(&input);
		block.bytes = memcpy(ALLOCATE(uint8_t, block.size), input.next, block.size);
		input.next += block.size;
		vector_push(&archive.shelves[shelf], block);
	}
	CLEANUP(vector_deinit) byte_vector catalogue = { 0 };
	CLEANUP(vector_deinit) byte_vector file = { 0 };
	put_bytes(&catalogue, input.next, bytes_left(&input));
	archive_write(&archive, &key, &catalogue, 1, &file);
	folder_write_entry(scratch_folder(), &key, file.items, file.count);
}

/* As a run does: loads what there is, and stores it along with something new. */
static void use_entry(struct cache_entry *entry, struct type_table *types)
{
	size_t count = entry->catalogue.listings.count;
	AUTO_FREE struct cache_item *items = ALLOCATE(struct cache_item, count);
	AUTO_FREE struct cache_item **all = ALLOCATE(struct cache_item *, count);
	for (size_t i = 0; i < count; i++) {
		all[i] = &items[i];
		if (!cache_entry_find(entry, entry->catalogue.listings.items[i].start,
				      &items[i].facts.start, &items[i].facts.size))
			abort();
	}
	cache_entry_load(entry, CACHE_FACTS, all, count, 1);
	cache_entry_load(entry, CACHE_LINES, all, count, 1);
	for (size_t i = 0; i < count; i++)
		items[i].facts.size -= i % 2 && items[i].facts.size > 1;
	CLEANUP(vector_deinit) definition_vector definitions = { 0 };
	cache_entry_load_definitions(entry, &definitions);
	cache_store(scratch_folder(), &key, cache_entry_summary(entry), types, all, count,
		    &definitions, 1);
	for (size_t i = 0; i < count; i++) {
		function_facts_deinit(&items[i].facts);
		function_lines_deinit(&items[i].lines);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	CLEANUP(archive_deinit) struct archive raw = { 0 };
	if (archive_read(&raw, bytes, size, &key) == ARCHIVE_SOUND)
		abort();
	write_entry((struct byte_reader){ bytes, bytes + size, false });
	CLEANUP(type_table_deinit) struct type_table types = { 0 };
	CLEANUP(entry_deinit) struct cache_entry entry = { 0 };
	if (entry_init(&entry, scratch_folder(), &key, &types) == ARCHIVE_SOUND)
		use_entry(&entry, &types);
	empty_scratch_folder();
	return 0;
}
