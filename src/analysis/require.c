/* From addresses to their functions: those that the cache has, then the rest, which are stored. */
#include "analysis/analysis.h"
#include "analysis/guard.h"
#include "analysis/load.h"
#include "analysis/workers.h"
#include "base/memory.h"

static bool holds(const struct cache_item *item, uint64_t address)
{
	return address - item->facts.start < item->facts.size;
}

static struct cache_item *item_among(const struct known_item *items, size_t count, uint64_t address)
{
	count = sorted_count_up_to(items, count, sizeof(*items), address);
	return count && holds(items[count - 1].item, address) ? items[count - 1].item : NULL;
}

static struct cache_item *item_at(const struct analysis *analysis, uint64_t address)
{
	return item_among(analysis->items.items, analysis->items.count, address);
}

/* Narrows [*start, *end) to what lies between the two symbols around the address. */
static void narrow_gap(const struct symbol *symbols, size_t total, uint64_t address,
		       uint64_t *start, uint64_t *end)
{
	size_t count = sorted_count_up_to(symbols, total, sizeof(*symbols), address);
	if (count)
		*start = MAX(*start, symbols[count - 1].address + symbols[count - 1].size);
	if (count < total)
		*end = MIN(*end, symbols[count].address);
}

/* The symbol or nameless function that holds the address, or all that lies between two. */
static void find_extent(const struct binary *binary, uint64_t address, struct function_facts *facts)
{
	const struct symbol *holder =
		binary_symbol_at(binary, address) ?: binary_function_at(binary, address);
	if (holder) {
		facts->start = holder->address;
		facts->size = MIN(holder->size, UINT64_MAX - holder->address);
		return;
	}
	uint64_t start = 0, end = UINT64_MAX;
	size_t count;
	const struct symbol *symbols = binary_symbols(binary, &count);
	narrow_gap(symbols, count, address, &start, &end);
	symbols = binary_nameless_functions(binary, &count);
	narrow_gap(symbols, count, address, &start, &end);
	facts->start = start;
	facts->size = end - start;
}

static struct cache_item *add_item(struct analysis *analysis, uint64_t address)
{
	struct cache_item *item = ARENA_NEW(&analysis->arena, struct cache_item, 1);
	struct function_facts *facts = &item->facts;
	if (!analysis->entry ||
	    !cache_entry_find(analysis->entry, address, &facts->start, &facts->size))
		find_extent(analysis->binary, address, facts);
	vector_push(&analysis->items, (struct known_item){ facts->start, item });
	return item;
}

/* Whether some address is in no known function, so that the symbols must be read. */
static bool needs_symbols(const struct analysis *analysis, const uint64_t *addresses, size_t count)
{
	uint64_t start = 0, size = 0;
	for (size_t i = 0; i < count; i++)
		if (addresses[i] - start >= size && addresses[i] != UINT64_MAX &&
		    !item_at(analysis, addresses[i]) &&
		    !(analysis->entry &&
		      cache_entry_find(analysis->entry, addresses[i], &start, &size)))
			return true;
	return false;
}

static void find_items(struct analysis *analysis, const uint64_t *addresses, size_t count,
		       item_vector *found)
{
	AUTO_VECTOR(uint64_t) sorted = { 0 };
	for (size_t i = 0; i < count; i++)
		if (addresses[i] != UINT64_MAX) /* which no extent can hold */
			vector_push(&sorted, addresses[i]);
	vector_sort_by_key(&sorted);
	size_t known_count = analysis->items.count;
	vector_for_each(address, &sorted) {
		if (!found->count || !holds(*vector_last(found), *address))
			vector_push(found, item_among(analysis->items.items, known_count, *address)
						   ?: add_item(analysis, *address));
	}
	if (analysis->items.count > known_count)
		vector_sort_by_key(&analysis->items);
}

/* An excerpt lasts as long as the analysis, so the whole function gets an item of its own. */
static void replace_excerpts(struct analysis *analysis, item_vector *items)
{
	vector_for_each(item, items) {
		const struct function_facts *facts = &(*item)->facts;
		if (!facts->is_excerpt)
			continue;
		vector_push(&analysis->replaced_items, *item);
		*item = ARENA_NEW(&analysis->arena, struct cache_item, 1);
		(*item)->facts =
			(struct function_facts){ .start = facts->start, .size = facts->size };
		size_t count = sorted_count_up_to(analysis->items.items, analysis->items.count,
						  sizeof(struct known_item), facts->start);
		analysis->items.items[count - 1].item = *item;
	}
}

static void drop_those_with(item_vector *items, enum cache_part part)
{
	size_t kept = 0;
	vector_for_each(item, items)
		if (!*item_has(*item, part))
			items->items[kept++] = *item;
	items->count = kept;
}

/* A gap needs no worker. */
static void fill_gaps(struct analysis *analysis, const item_vector *items)
{
	vector_for_each(item, items) {
		if (binary_function_at(analysis->binary, (*item)->facts.start))
			continue;
		(*item)->facts.reason = REASON_NO_SYMBOL;
		(*item)->has_facts = (*item)->has_lines = true;
	}
}

static void store(struct analysis *analysis)
{
	if (!analysis->cache_folder || !analysis->has_unstored_work)
		return;
	CLEANUP(vector_deinit) item_vector finished = { 0 };
	vector_for_each(known, &analysis->items)
		if (known->item->has_facts)
			vector_push(&finished, known->item);
	cache_store(analysis->cache_folder, &analysis->key, &analysis->summary, &analysis->types,
		    finished.items, finished.count,
		    analysis->source ? &analysis->source->record_definitions : NULL,
		    analysis->options.threads);
	analysis->has_unstored_work = false;
}

static void print_work_done(const struct analysis *analysis, enum cache_part part,
			    const item_vector *wanted, size_t analysed)
{
	size_t count = 0;
	vector_for_each(item, wanted)
		count += (*item)->facts.reason != REASON_NO_SYMBOL;
	if (analysis->options.verbose && count)
		print_notice("%s: %s%zu functions found in the cache, %zu analysed",
			     analysis_path(analysis), part == CACHE_LINES ? "source lines of " : "",
			     count - MIN(analysed, count), analysed);
}

static struct error *require(struct analysis *analysis, enum cache_part part,
			     const uint64_t *addresses, size_t count)
{
	if (analysis->failure)
		return NULL;
	TRY(TAKE(analysis->stop) ?: analysis_watch_loading(analysis));
	if (!analysis->source && needs_symbols(analysis, addresses, count))
		TRY(analysis_load_part(analysis, CACHE_FACTS));
	if (analysis->fault)
		return error_create("%s", analysis->fault);
	CLEANUP(vector_deinit) item_vector wanted = { 0 };
	CLEANUP(vector_deinit) item_vector missing = { 0 };
	find_items(analysis, addresses, count, &wanted);
	replace_excerpts(analysis, &wanted);
	drop_those_with(&wanted, part);
	if (analysis->entry)
		cache_entry_load(analysis->entry, part, wanted.items, wanted.count,
				 analysis->options.threads);
	vector_for_each(item, &wanted)
		if (!*item_has(*item, part))
			vector_push(&missing, *item);

	bool is_finished = !missing.count;
	if (missing.count)
		TRY(analysis_load_part(analysis, part));
	if (missing.count && !analysis->fault) {
		fill_gaps(analysis, &missing);
		drop_those_with(&missing, part);
		is_finished = workers_fill(analysis, part, &missing);
		analysis->has_unstored_work = true;
	}
	/* Lines are shown beside the code, which the cache does not have. */
	if (part == CACHE_LINES)
		guard_begin(analysis);
	if (analysis->fault)
		return error_create("%s", analysis->fault);
	store(analysis);
	if (!is_finished)
		return analysis_stopped(analysis_path(analysis));
	print_work_done(analysis, part, &wanted, missing.count);
	return NULL;
}

struct error *analysis_require(struct analysis *analysis, const uint64_t *addresses, size_t count)
{
	return require(analysis, CACHE_FACTS, addresses, count);
}

bool analysis_try_excerpts(struct analysis *analysis, const uint64_t *addresses, size_t count,
			   const struct excerpter *excerpter)
{
	analysis_await_loading(analysis);
	if (analysis->failure || !analysis->entry || analysis->has_unstored_work ||
	    needs_symbols(analysis, addresses, count))
		return false;
	CLEANUP(vector_deinit) item_vector wanted = { 0 };
	find_items(analysis, addresses, count, &wanted);
	vector_for_each(item, &wanted)
		if ((*item)->has_facts)
			return false;
	if (!cache_entry_load_excerpts(analysis->entry, wanted.items, wanted.count,
				       analysis->options.threads, excerpter))
		return false;
	print_work_done(analysis, CACHE_FACTS, &wanted, 0);
	return true;
}

struct error *analysis_require_lines(struct analysis *analysis, const uint64_t *addresses,
				     size_t count)
{
	return require(analysis, CACHE_FACTS, addresses, count)
		       ?: require(analysis, CACHE_LINES, addresses, count);
}

const struct function_facts *analysis_function_at(const struct analysis *analysis, uint64_t address)
{
	const struct cache_item *item = item_at(analysis, address);
	return item && item->has_facts && item->facts.reason != REASON_NO_SYMBOL ? &item->facts
										 : NULL;
}

const struct function_facts *analysis_code_at(const struct analysis *analysis, uint64_t address)
{
	const struct cache_item *item = item_at(analysis, address);
	return item && item->has_facts && item->facts.instruction_count + item->facts.call_count
		       ? &item->facts
		       : analysis_function_at(analysis, address);
}

const struct function_lines *analysis_lines_at(const struct analysis *analysis, uint64_t address)
{
	const struct cache_item *item = item_at(analysis, address);
	return item && item->has_lines && item->facts.reason != REASON_NO_SYMBOL ? &item->lines
										 : NULL;
}
