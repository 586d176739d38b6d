/* Single questions to the debug information, whose answers are not cached. */
#include "analysis/analysis.h"
#include "analysis/guard.h"
#include "analysis/load.h"
#include "analysis/workers.h"
#include "base/faults.h"
#include "dwarf/build.h"
#include "types/export.h"

bool analysis_expand_typedef(struct analysis *analysis, uint64_t address, const char *name,
			     struct text *record_name)
{
	if (analysis->failure || !analysis_load(analysis))
		return false;
	faults_watch();
	worker_open(&analysis->explainer, analysis);
	struct type_provider *provider = analysis->explainer.provider;
	struct source_type *record =
		provider->operations->record_of_typedef(provider, address, name);
	if (record)
		source_type_display_name(record, record_name);
	guard_note_library_fault(analysis);
	return guard_check(analysis) && record;
}

struct error *analysis_read_build(struct analysis *analysis, const char *record, uint64_t size,
				  struct build *build)
{
	if (!analysis->failure && analysis_load(analysis)) {
		TRY(binary_load_lines(analysis->binary));
		faults_watch();
		debug_read_build(analysis->binary, record, size, build);
		guard_note_library_fault(analysis);
	}
	return guard_check(analysis) ? NULL : error_create("%s", analysis->fault);
}

bool analysis_find_declaration(struct analysis *analysis, uint64_t address, uint64_t identity,
			       struct text *file)
{
	if (analysis->failure || analysis->has_only_btf)
		return false;
	struct error *stop = analysis_load_part(analysis, CACHE_LINES);
	const struct symbol *function =
		stop || analysis->fault ? NULL : binary_function_at(analysis->binary, address);
	error_destroy(stop);
	if (!function)
		return false;
	faults_watch();
	struct worker *worker = &analysis->explainer;
	worker_open(worker, analysis);
	struct source_type *record = flow_find_record(worker->flow, function, address, identity);
	const char *path =
		record ? PROVIDER_ASK(worker->provider, declaring_file, NULL, record) : NULL;
	text_append(file, path ?: "");
	guard_note_library_fault(analysis);
	return guard_check(analysis) && path;
}

void analysis_explain(struct analysis *analysis, uint64_t address, enum flow_pass pass,
		      struct text *explanation)
{
	if (analysis->failure || !analysis_load(analysis))
		return;
	const struct symbol *function = binary_function_at(analysis->binary, address);
	if (!function)
		return;
	size_t length = explanation->length;
	faults_watch();
	worker_open(&analysis->explainer, analysis);
	flow_dump(analysis->explainer.flow, function, pass, address, explanation);
	guard_note_library_fault(analysis);
	if (!guard_check(analysis))
		text_truncate(explanation, length);
}
