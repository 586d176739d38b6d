#include "render/code/line.h"

#include <string.h>

#include "model/spelling.h"
#include "render/code/text.h"
#include "render/format.h"

/* Where comments start. Most instructions are shorter. */
enum { COMMENT_COLUMN = 40, NARROW_COMMENT_COLUMN = 28 };

static const struct source_place *outermost(const struct function_lines *lines,
					    const struct source_place *place)
{
	while (place->caller != NO_CALLER)
		place = &lines->places[place->caller];
	return place;
}

static bool is_same_line(const struct source_place *left, const struct source_place *right)
{
	return left->file == right->file && left->line == right->line;
}

bool code_line_is_same(const struct annotation *annotation, const struct source_place *left,
		       const struct source_place *right)
{
	return is_same_line(left, right) && is_same_line(outermost(annotation->lines, left),
							 outermost(annotation->lines, right));
}

void code_line_append_source(struct text *text, const struct annotation *annotation,
			     const struct source_place *place, const struct code_options *options)
{
	AUTO_TEXT source = { 0 };
	code_text_append_source(&source, &annotation->annotator->sources,
				annotation->binary->analysis, place);
	if (!options->hides_line_numbers || !source.length) {
		code_text_append_place(text, annotation->table, place);
		text_append(text, source.length ? "  " : "");
	}
	text_append(text, text_string(&source));
	if (place->caller != NO_CALLER) {
		text_append(text, "  [");
		spelling_append(text, type_table_text(annotation->table, place->function));
		text_append(text, ", inlined from ");
		code_text_append_place(text, annotation->table,
				       outermost(annotation->lines, place));
		text_append(text, "]");
	}
}

static void append_target(struct text *text, const struct annotation *annotation, uint64_t target,
			  const struct code_options *options)
{
	AUTO_TEXT name = { 0 };
	if (!code_text_append_target(&name, annotation, target))
		return;
	/* The address is the last operand, and means nothing beside a column of offsets. */
	const char *operand = strrchr(text_string(text), ' ');
	if (options->shows_offsets && operand &&
	    strtoull(operand + strspn(operand, " #"), NULL, 16) == target)
		text_truncate(text, (size_t)(operand - text->bytes));
	text_append_format(text, " <%s>", text_string(&name));
}

/* Samples can be counted under an owner, and late ones under another reason. */
static void append_other_reasons(struct text *comment, const struct annotation *annotation,
				 const struct instruction_facts *instruction, size_t event)
{
	size_t count;
	struct profile_site *const *sites = annotation_sites(annotation, instruction, &count);
	uint64_t owned = 0;
	for (size_t i = 0; i < count; i++) {
		uint64_t samples = sites[i]->counts[event].samples;
		if (sites[i]->call_count)
			owned += samples;
		else if (samples && sites[i]->reason != instruction->reason &&
			 sites[i]->reason != REASON_NONE && sites[i]->reason < REASON_NO_BINARY)
			text_append_format(comment, "%s[%s as %s]", comment->length ? "  " : "",
					   format_number(samples).text,
					   reason_name(sites[i]->reason));
	}
	if (owned)
		text_append_format(comment, "%s[%s with an owner]", comment->length ? "  " : "",
				   format_number(owned).text);
}

static void append_comment(struct text *text, const struct text *comment,
			   const struct code_options *options)
{
	size_t column = options->is_narrow ? NARROW_COMMENT_COLUMN : COMMENT_COLUMN;
	if (comment->length)
		text_append_format(text, "%*s # %s", (int)(column - MIN(column, text->length)), "",
				   text_string(comment));
}

void code_line_append_instruction(struct text *text, const struct annotation *annotation,
				  const struct instruction_facts *instruction, size_t event,
				  const struct code_options *options)
{
	text_append(text, options->hides_source ? "" : "  ");
	annotation_disassemble(annotation, instruction, options->syntax, text);
	if (instruction->target)
		append_target(text, annotation, instruction->target, options);
	if (options->hides_types)
		return;

	AUTO_TEXT comment = { 0 };
	const struct access *access = function_facts_access(annotation->function, instruction);
	if (access && instruction->reason < REASON_NO_BINARY) {
		text_append(&comment, options->is_narrow ? "" : "data-type: ");
		code_text_append_access(&comment, annotation->table, access, instruction->reason,
					options->is_narrow ? ACCESS_BRIEFLY : ACCESS_AS_IN_PERF);
	}
	append_other_reasons(&comment, annotation, instruction, event);
	append_comment(text, &comment, options);
}

void code_line_append_owned(struct text *text, const struct owned_access *access,
			    const struct code_options *options)
{
	text_append(text, options->hides_source ? " " : "   ");
	code_text_append_callees(text, access->site, access->call);
	if (options->hides_types)
		return;
	AUTO_TEXT comment = { 0 };
	text_append(&comment, options->is_narrow ? "" : "data-type: ");
	code_text_append_site(&comment, access->site,
			      options->is_narrow ? ACCESS_BRIEFLY : ACCESS_AS_IN_PERF);
	append_comment(text, &comment, options);
}
