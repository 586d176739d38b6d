/* Opens a binary and its cache entry, and says what is missing. */
#include "analysis/analysis.h"

#include <errno.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>

#include "analysis/load.h"
#include "analysis/workers.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "binary/debuginfod.h"
#include "cache/folder.h"

/* A worker holds a libdw handle and a unit's types, so a mistyped -j must not ask for thousands. */
enum { MAX_THREADS = 64 };
/* Enough to hide a server's delays, and about what a browser asks of one host. */
enum { REQUESTS_AT_ONCE = 8 };

static const char *keep(struct analysis *analysis, const char *text)
{
	return arena_copy_string(&analysis->arena, text);
}

static const char *keep_error(struct analysis *analysis, struct error *error)
{
	const char *message = keep(analysis, error->message);
	error_destroy(error);
	return message;
}

static void check_folder(const char *option, const char *path, atomic_flag *has_warned)
{
	struct stat status;
	int cause = !path ? 0 : stat(path, &status) ? errno : S_ISDIR(status.st_mode) ? 0 : ENOTDIR;
	if (cause && !atomic_flag_test_and_set(has_warned))
		print_warning("%s %s: %s; name the folder that holds the files", option, path,
			      strerror(cause));
}

static struct analysis *create(const struct analysis_options *options)
{
	static atomic_flag has_warned[] = { ATOMIC_FLAG_INIT, ATOMIC_FLAG_INIT };
	check_folder("--symfs", options->symfs, &has_warned[0]);
	check_folder("--debug-dir", options->debug_dir, &has_warned[1]);
	struct analysis *analysis = ALLOCATE(struct analysis, 1);
	analysis->options = *options;
	analysis->options.threads = MIN(options->threads ?: parallel_processors(), MAX_THREADS);
	return analysis;
}

static struct search_options search_options_of(const struct analysis_options *options)
{
	return (struct search_options){ .vmlinux = options->vmlinux,
					.symfs = options->symfs,
					.debug_dir = options->debug_dir,
					.kallsyms = options->kallsyms };
}

static void open_entry(struct analysis *analysis)
{
	if (analysis->options.no_cache)
		return;
	struct error *error = cache_folder_find(&analysis->cache_folder);
	if (error) {
		cache_warn_once(error);
		return;
	}
	AUTO_TEXT description = { 0 };
	binary_describe(analysis->binary, &description);
	text_append_format(&description, "decoder %" PRIx64 "\n", arch_decoder_version());
	analysis->key = cache_key_of(description.bytes, description.length);
	analysis->entry =
		cache_entry_open(analysis->cache_folder, &analysis->key, &analysis->types);
}

static void refuse_machine(struct analysis *analysis, const char *path)
{
	analysis->problem = REASON_UNSUPPORTED_ARCH;
	analysis->failure = keep_error(
		analysis,
		error_create(
			"%s is not code for a processor that dtprof can analyse; see dtprof(1)",
			path));
}

/* `anchor` is the symbol that the recording's positions count from, if any. */
static void start(struct analysis *analysis, const char *anchor)
{
	analysis->arch = arch_for_machine(binary_machine(analysis->binary));
	if (!analysis->arch) {
		refuse_machine(analysis, binary_path(analysis->binary));
		return;
	}
	analysis->module_base = binary_module_base(analysis->binary);
	const struct cache_summary *stored =
		analysis->entry ? cache_entry_summary(analysis->entry) : NULL;
	if (stored && (!anchor || strcmp(anchor, stored->anchor) == 0)) {
		analysis->summary = *stored;
		analysis->summary.anchor = keep(analysis, stored->anchor);
	} else {
		analysis->summary = (struct cache_summary){ .anchor = keep(analysis, anchor ?: ""),
							    .debug_problem = "" };
		analysis->has_unstored_work = true;
		/* With servers, binaries load side by side, and the downloads show the progress. */
		if (!debuginfod_servers())
			analysis->stop = analysis_load_part(analysis, CACHE_FACTS);
		analysis_load(analysis); /* even after a stop, since the summary is needed now */
	}
	if (!analysis->summary.has_debug_information)
		analysis->problem = REASON_NO_DEBUGINFO;
	analysis->has_only_btf = analysis->summary.has_only_btf;
}

/* Only the recorded build gets a cache entry, so a compressed file with one need not be unpacked.
 */
static struct error *find_binary(struct analysis *analysis, const struct binary_identity *identity)
{
	struct search_options search = search_options_of(&analysis->options);
	search.defers_unpacking = true;
	TRY(binary_locate(identity, &search, &analysis->binary, &analysis->problem));
	open_entry(analysis);
	if (analysis->entry || binary_unpack(analysis->binary))
		return NULL;
	binary_destroy(TAKE(analysis->binary));
	free(TAKE(analysis->cache_folder));
	search.defers_unpacking = false;
	TRY(binary_locate(identity, &search, &analysis->binary, &analysis->problem));
	open_entry(analysis);
	return NULL;
}

static struct analysis *locate(const struct binary_identity *identity,
			       const struct analysis_options *options)
{
	struct analysis *analysis = create(options);
	analysis->position_kind = identity->position_kind;
	if (identity->machine == MACHINE_OTHER) {
		refuse_machine(analysis, identity->path);
		return analysis;
	}
	struct error *error = find_binary(analysis, identity);
	if (error)
		analysis->failure = keep_error(analysis, error);
	else
		start(analysis, identity->kind == BINARY_KERNEL ? identity->anchor : NULL);
	return analysis;
}

struct creation {
	const struct analysis_request *requests;
	const struct analysis_options *options;
};

static void create_requested(void *context, size_t item, unsigned worker)
{
	(void)worker;
	const struct creation *creation = context;
	const struct analysis_request *request = &creation->requests[item];
	*request->result = locate(request->identity, creation->options);
}

void analysis_create_all(const struct analysis_request *requests, size_t count,
			 const struct analysis_options *options)
{
	debuginfod_observe(options->download_progress, options->progress_context);
	parallel_for(count, debuginfod_can_overlap() ? REQUESTS_AT_ONCE : 1, create_requested,
		     &(struct creation){ requests, options });
	debuginfod_observe(NULL, NULL);
}

struct error *analysis_create_for_path(const char *path, const struct analysis_options *options,
				       struct analysis **analysis)
{
	struct search_options search = search_options_of(options);
	struct binary *binary;
	TRY(binary_open(path, &search, &binary));
	*analysis = create(options);
	(*analysis)->binary = binary;
	(*analysis)->position_kind = POSITION_ADDRESS;
	debuginfod_observe(options->download_progress, options->progress_context);
	open_entry(*analysis);
	start(*analysis, NULL);
	debuginfod_observe(NULL, NULL);
	return NULL;
}

void analysis_destroy(struct analysis *analysis)
{
	if (!analysis)
		return;
	analysis_await_loading(analysis);
	workers_await_retirement(analysis);
	error_destroy(analysis->stop);
	vector_for_each(known, &analysis->items) {
		function_facts_deinit(&known->item->facts);
		function_lines_deinit(&known->item->lines);
	}
	vector_deinit(&analysis->items);
	vector_for_each(item, &analysis->replaced_items)
		function_facts_deinit(&(*item)->facts);
	vector_deinit(&analysis->replaced_items);
	map_deinit(&analysis->symbol_names);
	map_deinit(&analysis->code);
	map_deinit(&analysis->functions_by_name);
	worker_deinit(&analysis->explainer);
	if (analysis->source)
		analysis->source->destroy(analysis->source);
	cache_entry_close(analysis->entry);
	binary_destroy(analysis->binary);
	type_table_deinit(&analysis->types);
	arena_deinit(&analysis->arena);
	free(analysis->cache_folder);
	free(analysis);
}

void analysis_set_progress(struct analysis *analysis,
			   bool (*progress)(void *context, const char *binary, size_t done,
					    size_t total),
			   void *context)
{
	analysis->options.progress = progress;
	analysis->options.progress_context = context;
}

bool analysis_has_fault(struct analysis *analysis)
{
	analysis_await_loading(analysis);
	return analysis->fault;
}

enum reason analysis_problem(const struct analysis *analysis)
{
	return analysis->problem;
}

bool analysis_has_only_btf(const struct analysis *analysis)
{
	return analysis->has_only_btf;
}

bool analysis_has_unreadable_btf(struct analysis *analysis)
{
	analysis_await_loading(analysis);
	return analysis->has_unreadable_btf;
}

const char *analysis_remedy(struct analysis *analysis, enum reason reason)
{
	analysis_await_loading(analysis);
	if (analysis->failure || analysis->fault)
		return analysis->failure ?: analysis->fault;
	if (*analysis->summary.anchor && !analysis->summary.anchor_address &&
	    analysis->summary.has_debug_information)
		return keep_error(
			analysis,
			error_create("%s has no symbol %s, from which the samples are counted; "
				     "name the kernel's unstripped vmlinux with -k",
				     analysis_path(analysis), analysis->summary.anchor));
	if (*analysis->summary.debug_problem)
		return keep(analysis, analysis->summary.debug_problem);
	return keep_error(
		analysis,
		error_create(reason == REASON_NO_SYMBOL
				     ? "%s has no function symbol for some code; use a copy "
				       "that is not stripped, and give assembly code a .size"
				     : "%s has no debug information for some functions; "
				       "unless they are assembly code, build them with -g, not -g1",
			     analysis_path(analysis)));
}

const char *analysis_path(const struct analysis *analysis)
{
	if (analysis->loading.is_running)
		return analysis->loading.path;
	return analysis->binary ? binary_path(analysis->binary) : NULL;
}

const struct arch *analysis_arch(const struct analysis *analysis)
{
	return analysis->arch;
}

const struct type_table *analysis_types(const struct analysis *analysis)
{
	return &analysis->types;
}

struct type_table *analysis_types_to_extend(struct analysis *analysis)
{
	return &analysis->types;
}

bool analysis_address_of(struct analysis *analysis, uint64_t position, uint64_t *address)
{
	analysis_await_loading(analysis);
	if (analysis->failure)
		return false;
	if (analysis->position_kind == POSITION_FILE_OFFSET)
		return binary_address_of_offset(analysis->binary, position, address);
	*address = position;
	if (analysis->position_kind == POSITION_ADDRESS)
		return true;
	uint64_t base = analysis->module_base ?: analysis->summary.anchor_address;
	*address += base;
	return base != 0;
}
