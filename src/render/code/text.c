#include "render/code/text.h"

#include <inttypes.h>
#include <string.h>

#include "model/member_path.h"
#include "model/spelling.h"
#include "profile/names.h"
#include "profile/sites.h"
#include "render/format.h"

/* Generated code can have lines of megabytes, and one line is shown many times. */
enum { MAX_SOURCE_BYTES = 500 };

static void append_type(struct text *text, const struct type_table *table,
			const struct access *access)
{
	spelling_append_type(text, table, access->type);
	AUTO_TEXT name = { 0 };
	if (type_table_type(table, access->type)->kind == TYPE_SCALAR) {
		spelling_append(&name, type_table_text(table, access->variable));
	} else {
		text_append_format(text, " +0x%" PRIx64, access->offset);
		member_path_append(&name, access_is_nil_check(table, access)
						  ? "nil check"
						  : type_table_text(table, access->member));
	}
	if (name.length)
		text_append_format(text, " (%s)", text_string(&name));
}

static void append_bare(struct text *text, const char *name)
{
	AUTO_TEXT shown = { 0 };
	spelling_append(&shown, name);
	names_append_bare(text, text_string(&shown));
}

static void append_briefly(struct text *text, const struct type_table *table,
			   const struct access *access)
{
	if (access->member) {
		append_bare(text, type_table_name(table, access->type));
		text_append(text, ".");
		member_path_append(text, type_table_text(table, access->member));
	} else if (access->variable && type_table_type(table, access->type)->kind == TYPE_SCALAR) {
		spelling_append(text, type_table_text(table, access->variable));
	} else {
		append_type(text, table, access);
	}
}

void code_text_append_access(struct text *text, const struct type_table *table,
			     const struct access *access, enum reason reason,
			     enum access_wording wording)
{
	if (access->type && wording == ACCESS_BRIEFLY)
		append_briefly(text, table, access);
	else if (access->type)
		append_type(text, table, access);
	else if (reason == REASON_UNKNOWN_TYPE && access->cause && wording != ACCESS_BRIEFLY)
		text_append_format(text, "(%s: %s)", reason_name(reason),
				   unknown_cause_name(access->cause));
	else
		text_append_format(text, "(%s)", reason_name(reason));
	if (access->type && access->is_guessed)
		text_append(text, " " GUESS_MARK);
	if (wording == ACCESS_IN_FULL)
		text_append_format(text, ", %s of %" PRIu32 " byte%s",
				   access_kind_name(access->kind), access->size,
				   format_plural(access->size));
}

void code_text_append_site(struct text *text, const struct profile_site *site,
			   enum access_wording wording)
{
	if (site->access)
		code_text_append_access(text, analysis_types(site->binary->analysis), site->access,
					site->reason, wording);
	else
		text_append_format(text, "(%s): %s", reason_name(site->reason),
				   reason_meaning(site->reason));
	if (site_has_members(site) && *site->type->variable)
		text_append_format(text, " in %s", site->type->variable);
}

void code_text_append_instruction(struct text *text, const struct profile_site *site)
{
	spelling_append(text, site_function_name(site));
	text_append_format(text, "+0x%" PRIx64, site->address - site->function->start);
}

void code_text_append_callees(struct text *text, const struct profile_site *site, uint32_t call)
{
	for (uint32_t i = call + 1; i <= site->call_count; i++) {
		struct profile_site callee = i < site->call_count ? site_at_call(site, i) : *site;
		uint64_t offset;
		text_append(text, " > ");
		append_bare(text, site_symbol(&callee, &offset) ?: callee.binary->identity->name);
	}
}

bool code_text_append_target(struct text *text, const struct annotation *annotation,
			     uint64_t target)
{
	uint64_t start = annotation->function->start;
	if (target <= start || target - start >= annotation->function->size) {
		const char *name = analysis_symbol_at(annotation->binary->analysis, target, &start);
		if (!name)
			return false;
		spelling_append(text, name);
	}
	if (target != start)
		text_append_format(text, "+0x%" PRIx64, target - start);
	return true;
}

void code_text_append_place(struct text *text, const struct type_table *table,
			    const struct source_place *place)
{
	text_append_format(text, "%s:%u", basename(type_table_text(table, place->file)),
			   place->line);
}

void code_text_append_chain(struct text *text, const struct type_table *table,
			    const struct function_lines *lines, const struct source_place *place)
{
	for (;; place = &lines->places[place->caller]) {
		code_text_append_place(text, table, place);
		text_append(text, place->function ? " in " : "");
		spelling_append(text, type_table_text(table, place->function));
		if (place->caller == NO_CALLER)
			return;
		text_append(text, ", inlined at ");
	}
}

static bool continues_character(char byte)
{
	return (byte & 0xc0) == 0x80;
}

bool code_text_append_source(struct text *text, struct source_files *sources,
			     const struct analysis *analysis, const struct source_place *place)
{
	const char *path = type_table_text(analysis_types(analysis), place->file);
	const char *line = source_file_line(
		source_files_get(sources, analysis_path(analysis), path), place->line);
	if (!line)
		return false;
	line += strspn(line, " \t\f");
	size_t length = strnlen(line, MAX_SOURCE_BYTES);
	bool is_cut = line[length];
	while (length && (continues_character(line[length]) || strchr(" \t", line[length - 1])))
		length--;
	for (size_t i = 0; i < length; i++)
		text_append_bytes(text, line[i] == '\t' ? " " : &line[i], 1);
	if (is_cut)
		text_append(text, " ...");
	return true;
}
