/* The inside of an analysis, for this room only. */
#pragma once

#include "analysis/options.h"
#include "base/parallel.h"
#include "binary/locate.h"
#include "cache/cache.h"
#include "flow/flow.h"
#include "types/provider.h"

/* One thread's view of the debug information. */
struct worker {
	struct type_provider *provider;
	struct flow *flow;
	struct type_table types;
	uint64_t unit;
	unsigned units_read;
};

/* Workers that are done. Freeing what they read is slow, so a background thread does it. */
struct retirement {
	struct worker *workers; /* null unless the thread runs */
	struct background thread;
};

/* A thread that loads the binary, so that the caller can show progress or give up waiting. */
struct loading {
	bool is_running;
	const char *path; /* a copy, since unpacking replaces the binary's */
	enum cache_part part;
	struct background thread;
};

/* A function or a gap that has been asked for. */
struct known_item {
	uint64_t start;
	struct cache_item *item;
};

typedef VECTOR(struct cache_item *) item_vector;

struct analysis {
	struct analysis_options options;
	struct binary *binary; /* null if it was not found */
	const struct arch *arch;
	enum position_kind position_kind;
	uint64_t module_base; /* kept, since each hit needs it and it takes a search */
	enum reason problem;
	bool has_only_btf;
	const char *failure; /* why there will be no facts */

	const char *fault; /* why the files can be read no more; see guard.c */
	_Atomic int library_fault;
	uint64_t lost_pages; /* when the last reading began */

	char *cache_folder; /* null if the cache is not used */
	struct cache_key key;
	struct cache_entry *entry;    /* as it was at the start; null for a miss */
	struct cache_summary summary; /* from the entry, until the binary is loaded */
	bool has_unstored_work;

	struct type_source *source; /* null until the binary is loaded */
	struct loading loading;
	struct error *stop; /* of the loading at the start, which the first request passes on */
	bool has_unreadable_btf;
	struct worker explainer; /* for explain.c, on the calling thread */
	struct retirement retirement;
	struct type_table types;
	VECTOR(struct known_item) items; /* by address */
	item_vector replaced_items;	 /* excerpts of functions that are now known whole */
	struct map symbol_names;	 /* demangled, by address */
	struct map code;		 /* copies, by address */
	struct map functions_by_name;
	struct arena arena;
};

static inline bool *item_has(struct cache_item *item, enum cache_part part)
{
	return part == CACHE_FACTS ? &item->has_facts : &item->has_lines;
}
