/* What the files of this room share. */
#pragma once

#include "analysis/analysis.h"
#include "base/parallel.h"
#include "binary/locate.h"
#include "cache/cache.h"
#include "flow/flow.h"

/* One thread's view of the debug information. */
struct worker {
	struct debug_reader *reader;
	struct flow *flow;
	struct type_table types;
	uint64_t unit;
	unsigned units_read;
};

/* Workers that are done. Freeing what they read takes long, so it goes on beside the report. */
struct retirement {
	struct worker *workers; /* null unless the thread runs */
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
	enum reason problem;
	const char *failure; /* why there will be no facts */

	const char *fault; /* why the files can be read no more; see guard.c */
	_Atomic int library_fault;
	uint64_t lost_pages; /* when the last reading began */

	char *cache_folder; /* null if the cache is not used */
	struct cache_key key;
	struct cache_entry *entry;    /* as it was at the start; null for a miss */
	struct cache_summary summary; /* from the entry, until the binary is loaded */
	bool has_unstored_work;

	struct debug_info *debug_info; /* null until the binary is loaded */
	struct worker explainer;
	struct retirement retirement;
	struct type_table types;
	VECTOR(struct known_item) items; /* by address */
	struct map symbol_names;	 /* demangled, by address */
	struct map code;		 /* copies, by address */
	struct map functions_by_name;
	struct arena arena;
};

/* These stand before and after each reading of the files. False if there is a fault. */
bool guard_begin(struct analysis *analysis);
bool guard_check(struct analysis *analysis);
/* Follows faults_watch() and library calls, on any thread. */
void guard_note_library_fault(struct analysis *analysis);

/* Begins a reading. The first finds the debug files and reads the symbols. False for a fault. */
bool analysis_load(struct analysis *analysis);
/* The function whose code holds the address, or null. The binary must be loaded. */
const struct symbol *analysis_function_symbol(const struct analysis *analysis, uint64_t address);

void worker_deinit(struct worker *worker);
void workers_await_retirement(struct analysis *analysis);
/* Gives functions their facts or lines. False if it was stopped, or met a fault. */
bool workers_fill(struct analysis *analysis, enum cache_part part, const item_vector *items);

static inline bool *item_has(struct cache_item *item, enum cache_part part)
{
	return part == CACHE_FACTS ? &item->has_facts : &item->has_lines;
}
