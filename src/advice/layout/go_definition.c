#include "advice/layout/go_definition.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "model/go_names.h"

enum { COMMENT_COLUMN = 40 };

/* Only an instance is described, so the names and constraints of its parameters are lost. */
static void put_parameters(struct text *text, const char *arguments)
{
	unsigned count = 1;
	int depth = 0;
	text_append(text, "[T1");
	for (const char *c = arguments; *c; c++) {
		depth += (strchr("[({", *c) != NULL) - (strchr("])}", *c) != NULL);
		if (depth == 1 && *c == ',')
			text_append_format(text, ", T%u", ++count);
	}
	text_append(text, " any]");
}

static void put_head(struct text *text, const char *name)
{
	size_t length = go_name_declared_length(name);
	AUTO_FREE char *declared = memory_format("%.*s", (int)length, name);
	text_append(text, "type ");
	go_name_append(text, declared, NULL);
	if (name[length] == '[')
		put_parameters(text, name + length);
	text_append(text, " struct {\n");
}

static void put_field(struct text *text, const char *field, uint64_t offset, uint64_t size,
		      const char *remark)
{
	AUTO_FREE char *printable = text_printable(field);
	text_append_format(text, "\t%-*s // %5" PRIu64 " %5" PRIu64 "%s\n", COMMENT_COLUMN - 1,
			   printable, offset, size, remark);
}

/* Go has no attribute for alignment, so a blank field takes its place. */
static void put_padding(struct text *text, uint64_t end, struct position next)
{
	if (!next.spelled_alignment)
		return;
	uint64_t size = next.bit / 8 - end;
	AUTO_FREE char *field = memory_format("_ [%" PRIu64 "]byte", size);
	put_field(text, field, end, size, "  keeps threads apart");
}

void go_definition_append(struct text *text, const struct proposal *proposal, uint32_t line_size)
{
	const struct type_table *table = proposal->table;
	AUTO_FREE char *name = text_printable(type_table_name(table, proposal->type));
	put_head(text, name);
	uint64_t line = 0, end = 0;
	for (uint32_t i = 0; i < proposal->member_count; i++) {
		const struct proposed_member *proposed = &proposal->members[i];
		const struct member *member = proposal_member(proposal, proposed->number);
		uint64_t offset = proposed->position.bit / 8;
		put_padding(text, end, proposed->position);
		if (offset / line_size > line)
			text_append_format(text, "\t// --- cache line %" PRIu64 " ---\n",
					   offset / line_size);
		line = offset / line_size;
		end = offset + member->size;
		AUTO_TEXT field = { 0 };
		if (!member->is_embedded)
			text_append_format(&field, "%s ", type_table_text(table, member->name));
		go_name_append(&field, type_table_text(table, member->prefix), name);
		put_field(text, text_string(&field), offset, member->size,
			  proposed->is_hot ? "  hot" : "");
	}
	put_padding(text, end, proposal->end);
	text_append(text, "}\n");
}
