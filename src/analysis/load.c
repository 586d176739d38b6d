#include "analysis/load.h"

#include "analysis/guard.h"
#include "base/faults.h"
#include "base/memory.h"
#include "btf/provider.h"
#include "dwarf/debug_info.h"

/* Often enough for a key to seem answered at once. */
enum { PROGRESS_MILLISECONDS = 50 };

/* The one place that names a format. All of a binary's types come from one source. */
static void choose_type_source(struct analysis *analysis)
{
	struct binary *binary = analysis->binary;
	struct cache_summary *summary = &analysis->summary;
	summary->debug_problem = binary_debug_problem(binary) ?: "";
	summary->has_debug_information = binary_has_dwarf(binary);
	summary->has_only_btf = false;
	size_t size;
	if (!binary_has_dwarf(binary) && binary_btf(binary, &size)) {
		struct error *error = btf_source_create(binary, &analysis->source);
		summary->has_debug_information = summary->has_only_btf = !error;
		if (!error) {
			AUTO_FREE char *problem = memory_format(
				"%s has only BTF, which has no source lines and leaves out some "
				"functions; install its debug package",
				binary_path(binary));
			summary->debug_problem = arena_copy_string(&analysis->arena, problem);
			return;
		}
		summary->debug_problem = arena_copy_string(&analysis->arena, error->message);
		error_destroy(error);
		analysis->has_unreadable_btf = true;
		/* A library that is installed later changes none of the entry's files. */
		free(TAKE(analysis->cache_folder));
	}
	analysis->source = debug_info_create(binary);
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
	analysis->module_base = binary_module_base(binary); /* it may have been unpacked */
	faults_watch();
	choose_type_source(analysis);
	guard_note_library_fault(analysis);
	parallel_for(2, analysis->options.threads, read_table, analysis);
	struct cache_summary *summary = &analysis->summary;
	summary->path = binary_path(binary);
	summary->dependencies = binary_dependencies(binary, &summary->dependency_count);

	if (analysis->entry &&
	    !cache_summaries_share_sources(summary, cache_entry_summary(analysis->entry)))
		cache_entry_close(TAKE(analysis->entry));
	if (analysis->entry && binary_has_dwarf(binary))
		cache_entry_load_definitions(analysis->entry,
					     &analysis->source->record_definitions);
	if (binary_is_provisional(binary))
		free(TAKE(analysis->cache_folder));
}

static bool load_once(struct analysis *analysis)
{
	if (guard_begin(analysis) && !analysis->source) {
		load(analysis);
		guard_check(analysis);
	}
	return !analysis->fault;
}

void analysis_await_loading(struct analysis *analysis)
{
	if (!analysis->loading.is_running)
		return;
	background_join(&analysis->loading.thread);
	analysis->loading.is_running = false;
}

bool analysis_load(struct analysis *analysis)
{
	analysis_await_loading(analysis);
	return load_once(analysis);
}

static void load_part(void *context)
{
	struct analysis *analysis = context;
	if (!load_once(analysis) || analysis->loading.part != CACHE_LINES)
		return;
	struct error *error = binary_load_lines(analysis->binary);
	if (guard_check(analysis) && error)
		analysis->fault = arena_copy_string(&analysis->arena, error->message);
	error_destroy(error);
}

struct error *analysis_watch_loading(struct analysis *analysis)
{
	const struct analysis_options *options = &analysis->options;
	struct loading *loading = &analysis->loading;
	if (!loading->is_running || !options->progress) {
		analysis_await_loading(analysis);
		return NULL;
	}
	while (!background_join_within(&loading->thread, PROGRESS_MILLISECONDS))
		if (!options->progress(options->progress_context, loading->path, 0,
				       PROGRESS_LOADING))
			return analysis_stopped(loading->path);
	options->progress(options->progress_context, loading->path, 0, 0);
	loading->is_running = false;
	return NULL;
}

struct error *analysis_load_part(struct analysis *analysis, enum cache_part part)
{
	TRY(analysis_watch_loading(analysis));
	struct loading *loading = &analysis->loading;
	loading->part = part;
	if (analysis->options.progress && (!analysis->source || part == CACHE_LINES)) {
		loading->path = arena_copy_string(&analysis->arena, binary_path(analysis->binary));
		loading->is_running = background_start(&loading->thread, load_part, analysis);
	}
	if (loading->is_running)
		return analysis_watch_loading(analysis);
	load_part(analysis);
	return NULL;
}
