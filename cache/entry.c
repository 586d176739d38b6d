#include "cache/entry.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "cache/definitions.h"
#include "cache/records.h"

enum archive_state entry_init(struct cache_entry *entry, const char *folder,
			      const struct cache_key *key, struct type_table *types)
{
	entry->file = folder_map_entry(folder, key);
	enum archive_state state =
		archive_read(&entry->archive, entry->file.bytes, entry->file.size, key);
	if (state != ARCHIVE_SOUND)
		return state;
	dictionary_reader_init(&entry->dictionary, &entry->archive, types);
	return catalogue_get(&entry->catalogue, entry->archive.catalogue) ? ARCHIVE_SOUND
									  : ARCHIVE_DAMAGED;
}

void entry_deinit(struct cache_entry *entry)
{
	dictionary_reader_deinit(&entry->dictionary);
	catalogue_deinit(&entry->catalogue);
	archive_deinit(&entry->archive);
	folder_unmap_entry(&entry->file);
	*entry = (struct cache_entry){ 0 };
}

struct cache_entry *cache_entry_open(const char *folder, const struct cache_key *key,
				     struct type_table *types)
{
	struct cache_entry *entry = ALLOCATE(struct cache_entry, 1);
	if (entry_init(entry, folder, key, types) == ARCHIVE_SOUND &&
	    catalogue_is_current(&entry->catalogue)) {
		folder_mark_used(folder, key);
		return entry;
	}
	cache_entry_close(entry);
	return NULL;
}

void cache_entry_close(struct cache_entry *entry)
{
	if (entry)
		entry_deinit(entry);
	free(entry);
}

const struct cache_summary *cache_entry_summary(const struct cache_entry *entry)
{
	return &entry->catalogue.summary;
}

bool cache_entry_find(const struct cache_entry *entry, uint64_t address, uint64_t *start,
		      uint64_t *size)
{
	const struct listing *listing = catalogue_find(&entry->catalogue, address);
	if (!listing)
		return false;
	*start = listing->start;
	*size = listing->size;
	return true;
}

void cache_entry_load_definitions(struct cache_entry *entry, definition_vector *definitions)
{
	if (!definitions_get(&entry->archive, definitions))
		vector_deinit(definitions);
}

struct request {
	uint64_t record;
	struct cache_item *item;
	bool is_read;
};

struct loading {
	struct cache_entry *entry;
	enum cache_part part;
	const struct excerpter *excerpter; /* or null */
	VECTOR(struct request) requests;   /* by record */
	VECTOR(size_t) groups;		   /* where each block's requests start, and then the end */
	VECTOR(struct block *) dictionary_blocks;
};

static void read_group(const struct loading *loading, size_t group)
{
	const struct archive *archive = &loading->entry->archive;
	enum shelf shelf = shelf_of_part(loading->part);
	struct request *first = &loading->requests.items[loading->groups.items[group]];
	struct request *end = &loading->requests.items[loading->groups.items[group + 1]];
	for (struct request *request = first; request < end; request++) {
		struct byte_reader bytes =
			archive_record(archive, shelf, (uint32_t)request->record);
		struct cache_item *item = request->item;
		if (loading->excerpter)
			request->is_read =
				record_get_excerpt(bytes, &item->facts, loading->excerpter);
		else if (loading->part == CACHE_FACTS)
			request->is_read = record_get_facts(bytes, &item->facts);
		else
			request->is_read = record_get_lines(bytes, &item->lines);
	}
	block_release(archive_block_of(archive, shelf, (uint32_t)first->record));
}

static void plan(struct loading *loading, struct cache_item *const *items, size_t count)
{
	const struct archive *archive = &loading->entry->archive;
	enum shelf shelf = shelf_of_part(loading->part);
	for (size_t i = 0; i < count; i++) {
		const struct function_facts *facts = &items[i]->facts;
		const struct listing *listing =
			catalogue_find(&loading->entry->catalogue, facts->start);
		if (!listing || listing->start != facts->start || listing->size != facts->size)
			continue;
		uint32_t record = listing->records[loading->part];
		if (record && record <= archive->record_counts[shelf])
			vector_push(&loading->requests,
				    (struct request){ record - 1, items[i], false });
	}
	vector_sort_by_key(&loading->requests);
	const struct block *previous = NULL;
	for (size_t i = 0; i < loading->requests.count; i++) {
		const struct block *block = archive_block_of(
			archive, shelf, (uint32_t)loading->requests.items[i].record);
		if (block != previous)
			vector_push(&loading->groups, i);
		previous = block;
	}
	vector_push(&loading->groups, loading->requests.count);
}

static void forget_facts(struct cache_item *item)
{
	struct function_facts extent = { .start = item->facts.start, .size = item->facts.size };
	function_facts_deinit(&item->facts);
	item->facts = extent;
	item->has_facts = false;
}

static void finish_facts(struct dictionary_reader *dictionary, const struct request *request)
{
	struct function_facts *facts = &request->item->facts;
	if (request->is_read)
		function_facts_import(facts, &dictionary->importer);
	request->item->has_facts = request->is_read && !dictionary->has_failed;
	if (!request->item->has_facts)
		forget_facts(request->item);
}

static void finish_lines(struct dictionary_reader *dictionary, const struct request *request)
{
	if (request->is_read)
		function_lines_import(&request->item->lines, &dictionary->importer);
	request->item->has_lines = request->is_read && !dictionary->has_failed;
	if (!request->item->has_lines)
		function_lines_deinit(&request->item->lines);
}

static void loading_deinit(struct loading *loading)
{
	vector_deinit(&loading->requests);
	vector_deinit(&loading->groups);
	vector_deinit(&loading->dictionary_blocks);
}

static void read_item(void *context, size_t item, unsigned worker)
{
	(void)worker;
	const struct loading *loading = context;
	size_t group_count = loading->groups.count - 1;
	if (item < group_count)
		read_group(loading, item);
	else
		block_open(loading->dictionary_blocks.items[item - group_count]);
}

/* A large part of the functions needs every block of the dictionary, so those are unpacked with
 * them. */
static void plan_dictionary(struct loading *loading)
{
	const struct cache_entry *entry = loading->entry;
	if (loading->part != CACHE_FACTS ||
	    loading->requests.count < entry->catalogue.listings.count / 2)
		return;
	for (enum shelf shelf = SHELF_STRINGS; shelf <= SHELF_TYPES; shelf++)
		vector_for_each(block, &entry->archive.shelves[shelf])
			vector_push(&loading->dictionary_blocks, block);
}

static void load(struct loading *loading, unsigned threads)
{
	plan_dictionary(loading);
	parallel_for(loading->groups.count - 1 + loading->dictionary_blocks.count, threads,
		     read_item, loading);
	vector_for_each(request, &loading->requests)
		(loading->part == CACHE_FACTS ? finish_facts
					      : finish_lines)(&loading->entry->dictionary, request);
}

void cache_entry_load(struct cache_entry *entry, enum cache_part part,
		      struct cache_item *const *items, size_t count, unsigned threads)
{
	CLEANUP(loading_deinit) struct loading loading = { .entry = entry, .part = part };
	plan(&loading, items, count);
	load(&loading, threads);
}

bool cache_entry_load_excerpts(struct cache_entry *entry, struct cache_item *const *items,
			       size_t count, unsigned threads, const struct excerpter *excerpter)
{
	CLEANUP(loading_deinit)
	struct loading loading = { .entry = entry, .part = CACHE_FACTS, .excerpter = excerpter };
	plan(&loading, items, count);
	if (loading.requests.count < count)
		return false;
	load(&loading, threads);
	bool has_all = true;
	for (size_t i = 0; i < count; i++)
		has_all &= items[i]->has_facts;
	for (size_t i = 0; !has_all && i < count; i++)
		forget_facts(items[i]);
	return has_all;
}

bool entry_is_sound(struct cache_entry *entry)
{
	bool is_sound = archive_is_intact(&entry->archive);
	vector_for_each(listing, &entry->catalogue.listings) {
		struct cache_item item = { .facts = { .start = listing->start,
						      .size = listing->size } };
		for (enum cache_part part = CACHE_FACTS; is_sound && part <= CACHE_LINES; part++) {
			if (!listing->records[part])
				continue;
			struct byte_reader bytes = archive_record(
				&entry->archive, shelf_of_part(part), listing->records[part] - 1);
			struct request request = {
				.item = &item,
				.is_read = part == CACHE_FACTS
						   ? record_get_facts(bytes, &item.facts)
						   : record_get_lines(bytes, &item.lines),
			};
			(part == CACHE_FACTS ? finish_facts : finish_lines)(&entry->dictionary,
									    &request);
			is_sound = part == CACHE_FACTS ? item.has_facts : item.has_lines;
		}
		function_facts_deinit(&item.facts);
		function_lines_deinit(&item.lines);
	}
	return is_sound;
}
