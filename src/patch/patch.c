#include "patch/patch.h"

#include <inttypes.h>

#include <sys/utsname.h>

#include "analysis/analysis.h"
#include "patch/bonds.h"
#include "patch/go_patch.h"
#include "patch/rewrite.h"
#include "patch/uses.h"

static struct error *program_init(struct program *program, const struct sampled_record *record,
				  const struct patch_options *options)
{
	const struct profile_site *site = record->sites.items[0];
	const struct profile_binary *binary = site->call_count ? site->calls->binary : site->binary;
	*program = (struct program){ .binary = analysis_path(binary->analysis),
				     .flags = options->flags };
	struct utsname host;
	enum machine machine = analysis_arch(binary->analysis)->machine;
	if (uname(&host) == 0 && machine_named(host.machine) != machine)
		program->target = machine_triple(machine);
	return analysis_read_build(binary->analysis, record->name,
				   type_table_type(record->table, record->id)->size,
				   &program->build);
}

static void summarise(const struct proposal *proposal)
{
	const char *name = type_table_name(proposal->table, proposal->type);
	if (!proposal->is_change)
		return print_notice("%s: no order that the source allows is better", name);
	print_notice("%s: hot cache lines %" PRIu64 " -> %" PRIu64 ", bytes %" PRIu64
		     " -> %" PRIu64,
		     name, proposal->before.hot_lines, proposal->after.hot_lines,
		     proposal->before.size, proposal->after.size);
}

static void warn_of_alignment(const struct proposal *proposal, const struct uses *uses,
			      uint32_t line_size)
{
	if (!proposal->aligns_to_line ||
	    type_table_type(proposal->table, proposal->type)->alignment >= line_size)
		return;
	print_warning("%s is now aligned to %u bytes, which malloc() does not give; allocate "
		      "it, and what holds it, with aligned_alloc() or C++17's new",
		      type_table_name(proposal->table, proposal->type), line_size);
	uses_list_allocations(uses);
}

static struct error *patch_with_libclang(struct edits *edits, struct program *program,
					 struct proposal_request request)
{
	CLEANUP(source_record_deinit) struct source_record record;
	TRY(source_record_init(&record, program, request.table, request.type));
	CLEANUP(body_deinit) struct body body;
	TRY(body_init(&body, &record));
	CLEANUP(uses_deinit) struct uses uses;
	uses_init(&uses, &record, program);
	bonds_find(&body, &record);

	request.restraints = &record.restraints;
	CLEANUP(proposal_deinit) struct proposal proposal;
	proposal_init(&proposal, &request);
	if (proposal.is_change) {
		rewrite_body(&body, &record, &proposal, edits);
		TRY(uses_rewrite(&uses, &proposal, edits));
		TRY(source_record_verify(&record, program, &proposal, edits, uses.last_listed));
	}
	summarise(&proposal);
	warn_of_alignment(&proposal, &uses, request.line_size);
	return NULL;
}

struct error *patch_add(struct edits *edits, const struct layout *layout,
			const struct layout_advice *advice, const struct patch_options *options)
{
	const struct sampled_record *record = advice->record;
	if (advice->proposal.obstacle)
		return error_create("no order can be proposed for %s: %s", record->name,
				    obstacle_meaning(advice->proposal.obstacle));
	if (!advice->proposal.is_change) {
		print_notice("%s: no order is better than the present one", record->name);
		return NULL;
	}
	CLEANUP(program_deinit) struct program program;
	TRY(program_init(&program, record, options));
	struct proposal_request request = { .table = record->table,
					    .type = record->id,
					    .usage = &advice->usage,
					    .kept = options->kept,
					    .line_size = layout->line_size };
	CLEANUP(edits_deinit) struct edits own = { 0 };
	if (proposal_language(&advice->proposal) == LANGUAGE_GO) {
		TRY(go_patch(&program, &advice->proposal, &own));
		summarise(&advice->proposal);
	} else {
		TRY(patch_with_libclang(&own, &program, request));
	}
	vector_for_each(file, &own.files) {
		TRY(program_check_source(&program, file->path));
		vector_for_each(edit, &file->edits)
			edits_add(edits, file->path, edit->start, edit->end, edit->text);
	}
	return NULL;
}
