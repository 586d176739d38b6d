/* Analyses every function of a damaged ELF file. Whatever comes of it, the cache must take it. */
#include <sys/mman.h>

#include "analysis/analysis.h"
#include "fuzz.h"
#include "scratch_folder.h"

static void explain_first_access(struct analysis *analysis, const struct function_facts *function)
{
	for (uint32_t i = 0; function && i < function->instruction_count; i++) {
		if (function->instructions[i].access != NO_ACCESS) {
			AUTO_TEXT evidence = { 0 };
			uint64_t address = function->start + function->instructions[i].offset;
			for (enum flow_pass pass = FLOW_CODE; pass <= FLOW_RESOLVE; pass++)
				analysis_explain(analysis, address, pass, &evidence);
			return;
		}
	}
}

static void analyse(struct analysis *analysis)
{
	size_t count;
	AUTO_FREE uint64_t *starts = analysis_list_functions(analysis, &count);
	if (analysis_require_lines(analysis, starts, count))
		abort();
	for (size_t i = 0; i < count; i++)
		explain_first_access(analysis, analysis_function_at(analysis, starts[i]));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	unsetenv("DEBUGINFOD_URLS");
	if (!scratch)
		setenv("DTPROF_CACHE_DIR", scratch_folder(), true);
	int descriptor = memfd_create("binary", 0);
	if (write(descriptor, bytes, size) != (ssize_t)size)
		abort();
	AUTO_FREE char *path = memory_format("/proc/self/fd/%d", descriptor);
	struct analysis *analysis = NULL;
	struct error *error = analysis_create_for_path(
		path, &(struct analysis_options){ .threads = 1 }, &analysis);
	if (!error)
		analyse(analysis);
	error_destroy(error);
	analysis_destroy(analysis);
	close(descriptor);
	if (!empty_scratch_folder())
		abort();
	return 0;
}
