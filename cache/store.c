/* Writes an entry anew: the blocks that it had, as they are, and then what is new. */
#include "base/memory.h"
#include "cache/definitions.h"
#include "cache/entry.h"
#include "cache/records.h"

struct update {
	struct cache_entry old;
	struct dictionary_writer dictionary;
	listing_vector listings;
	byte_vector record;
};

static void start_update(struct update *update, const char *folder, const struct cache_key *key,
			 const struct cache_summary *summary, const struct type_table *types)
{
	struct cache_entry *old = &update->old;
	if (entry_init(old, folder, key, NULL) == ARCHIVE_SOUND &&
	    cache_summaries_share_sources(&old->catalogue.summary, summary) &&
	    archive_is_intact(&old->archive)) {
		if (dictionary_writer_init(&update->dictionary, &old->archive, types))
			return;
		dictionary_writer_deinit(&update->dictionary);
	}
	entry_deinit(old);
	dictionary_writer_init(&update->dictionary, &old->archive, types);
}

static void add_part(struct update *update, struct listing *listing, const struct cache_item *item,
		     enum cache_part part)
{
	if (listing->records[part])
		return;
	update->record.count = 0;
	if (part == CACHE_FACTS)
		record_put_facts(&update->record, &item->facts, &update->dictionary.importer);
	else
		record_put_lines(&update->record, &item->lines, &update->dictionary.importer);
	listing->records[part] = 1 + archive_append(&update->old.archive, shelf_of_part(part),
						    update->record.items, update->record.count);
}

static void merge_items(struct update *update, struct cache_item *const *items, size_t count)
{
	const listing_vector *old = &update->old.catalogue.listings;
	size_t next = 0;
	for (size_t i = 0; i < count; i++) {
		const struct cache_item *item = items[i];
		struct listing listing = { .start = item->facts.start, .size = item->facts.size };
		for (; next < old->count && old->items[next].start < listing.start + listing.size;
		     next++) {
			const struct listing *known = &old->items[next];
			if (known->start + known->size <= listing.start)
				vector_push(&update->listings, *known);
			else if (known->start == listing.start && known->size == listing.size)
				listing = *known;
		}
		if (!item->facts.is_excerpt)
			add_part(update, &listing, item, CACHE_FACTS);
		if (item->has_lines)
			add_part(update, &listing, item, CACHE_LINES);
		vector_push(&update->listings, listing);
	}
	for (; next < old->count; next++)
		vector_push(&update->listings, old->items[next]);
}

void cache_store(const char *folder, const struct cache_key *key,
		 const struct cache_summary *summary, const struct type_table *types,
		 struct cache_item *const *items, size_t count,
		 const definition_vector *definitions, unsigned threads)
{
	struct update update = { 0 };
	start_update(&update, folder, key, summary, types);
	merge_items(&update, items, count);
	if (definitions && !update.old.archive.record_counts[SHELF_DEFINITIONS])
		definitions_put(&update.old.archive, definitions);
	dictionary_writer_finish(&update.dictionary);

	CLEANUP(vector_deinit) byte_vector catalogue = { 0 };
	CLEANUP(vector_deinit) byte_vector file = { 0 };
	catalogue_put(&catalogue, summary, &update.listings);
	archive_write(&update.old.archive, key, &catalogue, threads, &file);
	folder_write_entry(folder, key, file.items, file.count);

	vector_deinit(&update.record);
	vector_deinit(&update.listings);
	dictionary_writer_deinit(&update.dictionary);
	entry_deinit(&update.old);
}
