#include "analysis/load.h"

#include "analysis/guard.h"
#include "base/faults.h"
#include "base/memory.h"
#include "dwarf/debug_info.h"

/* The one place that names a format. All of a binary's types come from one source. */
static struct type_source *choose_type_source(struct binary *binary)
{
	return debug_info_create(binary);
}

/* The symbols and the type source's index each take several milliseconds for a kernel. */
static void read_table(void *context, size_t table, unsigned worker)
{
	(void)worker;
	struct analysis *analysis = context;
	struct cache_summary *summary = &analysis->summary;
	faults_watch();
	if (table) {
		analysis->source->prepare(analysis->source);
	} else {
		binary_load_symbols(analysis->binary);
		if (*summary->anchor)
			binary_find_symbol(analysis->binary, summary->anchor,
					   &summary->anchor_address);
	}
	guard_note_library_fault(analysis);
}

static void load(struct analysis *analysis)
{
	struct binary *binary = analysis->binary;
	binary_load(binary);
	faults_watch();
	analysis->source = choose_type_source(binary);
	guard_note_library_fault(analysis);
	parallel_for(2, analysis->options.threads, read_table, analysis);
	struct cache_summary *summary = &analysis->summary;
	summary->path = binary_path(binary);
	summary->debug_problem = binary_debug_problem(binary) ?: "";
	summary->has_debug_information = binary_has_dwarf(binary);
	summary->dependencies = binary_dependencies(binary, &summary->dependency_count);

	if (analysis->entry &&
	    !cache_summaries_share_sources(summary, cache_entry_summary(analysis->entry)))
		cache_entry_close(TAKE(analysis->entry));
	if (binary_is_provisional(binary))
		free(TAKE(analysis->cache_folder));
}

bool analysis_load(struct analysis *analysis)
{
	if (guard_begin(analysis) && !analysis->source) {
		load(analysis);
		guard_check(analysis);
	}
	return !analysis->fault;
}

const struct symbol *analysis_function_symbol(const struct analysis *analysis, uint64_t address)
{
	const struct symbol *symbol = binary_symbol_at(analysis->binary, address);
	return symbol_has_code(symbol) ? symbol : NULL;
}
