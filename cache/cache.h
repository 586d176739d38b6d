/* Stores and loads what is known of one binary. Whatever is damaged or foreign is a miss. */
#pragma once

#include "base/file_stamp.h"
#include "cache/key.h"
#include "model/definition.h"
#include "model/facts.h"
#include "model/lines.h"

/* What holds for the whole binary. No string is null. */
struct cache_summary {
	const char *path;
	const char *debug_problem; /* empty if there is none */
	bool has_debug_information, has_only_btf;
	const char *anchor; /* the name of a symbol, or empty */
	uint64_t anchor_address;
	const struct dependency *dependencies;
	size_t dependency_count;
};

/* One function, or one gap between functions. */
struct cache_item {
	struct function_facts facts;
	struct function_lines lines;
	bool has_facts, has_lines;
};

enum cache_part { CACHE_FACTS, CACHE_LINES };

struct cache_entry;

/* Null for a miss, also if a dependency has changed. What is loaded will refer to `types`. */
struct cache_entry *cache_entry_open(const char *folder, const struct cache_key *key,
				     struct type_table *types);
void cache_entry_close(struct cache_entry *entry);
const struct cache_summary *cache_entry_summary(const struct cache_entry *entry);

/* The extent of the stored function or gap that holds the address. */
bool cache_entry_find(const struct cache_entry *entry, uint64_t address, uint64_t *start,
		      uint64_t *size);
/* Fills in one part of the items that it has, which it knows by `facts.start` and `facts.size`. */
void cache_entry_load(struct cache_entry *entry, enum cache_part part,
		      struct cache_item *const *items, size_t count, unsigned threads);

/* Loads excerpts of all the items' facts, or else nothing. Most of a load's time goes to the rest.
 */
bool cache_entry_load_excerpts(struct cache_entry *entry, struct cache_item *const *items,
			       size_t count, unsigned threads, const struct excerpter *excerpter);

/* Fills an empty vector with all the stored definitions, or with none. */
void cache_entry_load_definitions(struct cache_entry *entry, definition_vector *definitions);

/*
 * Adds the items, which are by address, to the entry as it is on disk now; and the definitions, by
 * key, unless they are null or it has some. Of all the failures in a process, only the first is a
 * warning.
 */
void cache_store(const char *folder, const struct cache_key *key,
		 const struct cache_summary *summary, const struct type_table *types,
		 struct cache_item *const *items, size_t count,
		 const definition_vector *definitions, unsigned threads);

bool cache_summaries_share_sources(const struct cache_summary *left,
				   const struct cache_summary *right);
