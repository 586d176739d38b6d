#include "advice/layout/definition.h"

#include <inttypes.h>
#include <string.h>

#include "advice/layout/go_definition.h"
#include "base/memory.h"
#include "model/spelling.h"

enum { TAB_WIDTH = 8, COMMENT_COLUMN = 48 };

struct printer {
	struct text *text;
	struct shapes shapes;
	unsigned depth;
	uint32_t pack; /* the `#pragma pack` in force, or 0 */
};

static void put(struct printer *printer, const char *string)
{
	static const char hidden_scope[] = "(anonymous namespace)::";
	for (const char *found; (found = strstr(string, hidden_scope));) {
		AUTO_FREE char *before = memory_format("%.*s", (int)(found - string), string);
		text_append_printable(printer->text, before);
		string = found + strlen(hidden_scope);
	}
	text_append_printable(printer->text, string);
}

static void put_id(struct printer *printer, string_id id)
{
	put(printer, type_table_text(printer->shapes.table, id));
}

static void indent(struct printer *printer)
{
	for (unsigned i = 0; i < printer->depth; i++)
		text_append(printer->text, "\t");
}

/* Sets two words apart, but not a star from its name. */
static void separate(struct printer *printer)
{
	const struct text *text = printer->text;
	if (text->length && !strchr(" \t\n*&(", text->bytes[text->length - 1]))
		put(printer, " ");
}

static void put_attributes(struct printer *printer, bool is_packed, uint32_t alignment)
{
	if (!is_packed && !alignment)
		return;
	text_append_format(printer->text, " __attribute__((%s%s", is_packed ? "packed" : "",
			   is_packed && alignment ? ", " : "");
	if (alignment)
		text_append_format(printer->text, "aligned(%" PRIu32 ")", alignment);
	put(printer, "))");
}

/* Returns what to give to end_pack(). */
static uint32_t begin_pack(struct printer *printer, uint32_t pack)
{
	uint32_t outer = printer->pack;
	if (pack != outer && pack)
		text_append_format(printer->text, "#pragma pack(push, %" PRIu32 ")\n", pack);
	else if (pack != outer)
		text_append(printer->text, "#pragma pack(push)\n#pragma pack()\n");
	printer->pack = pack;
	return outer;
}

static void end_pack(struct printer *printer, uint32_t outer)
{
	if (printer->pack != outer)
		text_append(printer->text, "#pragma pack(pop)\n");
	printer->pack = outer;
}

static void put_member(struct printer *printer, const struct placement_rules *rules,
		       uint32_t number, struct position position, const char *comment);

static void put_inline_body(struct printer *printer, const struct placement_rules *rules)
{
	separate(printer);
	text_append(printer->text, "{\n");
	printer->depth++;
	struct placer placer = placer_start(rules);
	for (uint32_t i = rules->first_data; i < rules->type->member_count; i++)
		put_member(printer, rules, i, placer_add(&placer, i, 0), NULL);
	printer->depth--;
	indent(printer);
	put(printer, "}");
	put_attributes(printer, rules->is_packed, placer_finish(&placer, 0).spelled_alignment);
}

static void put_zero_width(struct printer *printer, const struct member *next)
{
	static const char *const units[] = { "char", "short", "int", "long", "__int128" };
	size_t rank = (size_t)__builtin_ctz(alignment_dividing(next->alignment, 0));
	indent(printer);
	text_append_format(printer->text, "unsigned %s : 0;\n",
			   units[MIN(rank, ARRAY_SIZE(units) - 1)]);
}

static void put_comment(struct printer *printer, const char *comment)
{
	const char *line = strrchr(text_string(printer->text), '\n') + 1;
	size_t column = strlen(line) + (size_t)printer->depth * (TAB_WIDTH - 1);
	int gap = column < COMMENT_COLUMN ? (int)(COMMENT_COLUMN - column) : 1;
	text_append_format(printer->text, "%*s/* %s */", gap, "", comment);
}

static void put_member(struct printer *printer, const struct placement_rules *rules,
		       uint32_t number, struct position position, const char *comment)
{
	const struct member *member = &rules->members[number];
	CLEANUP(placement_rules_deinit) struct placement_rules inner = { .pack = printer->pack };
	bool has_body = member->is_declared_inline && member->record &&
			!placement_rules_init(&inner, &printer->shapes, member->record);
	uint32_t outer_pack = begin_pack(printer, inner.pack);
	if (rules->member_rules[number].starts_unit)
		put_zero_width(printer, member);
	bool is_anonymous = has_body && !member->name;
	indent(printer);
	/* On a member with no name, an attribute would change the type, and so perhaps its size. */
	if (is_anonymous && position.spelled_alignment)
		text_append_format(printer->text, "%s(%" PRIu32 ") ",
				   rules->type->language == LANGUAGE_C ? "_Alignas" : "alignas",
				   position.spelled_alignment);
	if (rules->member_rules[number].is_overlaid || rules->member_rules[number].lent_padding)
		put(printer, "[[no_unique_address]] ");
	AUTO_TEXT prefix = { 0 };
	(rules->type->language == LANGUAGE_CXX ? spelling_append_source : text_append)(
		&prefix, type_table_text(printer->shapes.table, member->prefix));
	put(printer, text_string(&prefix));
	if (has_body)
		put_inline_body(printer, &inner);
	if (member->name)
		separate(printer);
	put_id(printer, member->name);
	put_id(printer, member->suffix);
	if (member->bit_size)
		text_append_format(printer->text, " : %u", member->bit_size);
	if (!is_anonymous)
		put_attributes(printer, rules->member_rules[number].is_lowered,
			       position.spelled_alignment);
	put(printer, ";");
	if (comment)
		put_comment(printer, comment);
	text_append(printer->text, "\n");
	end_pack(printer, outer_pack);
}

/* "Map<a::b>" of "std::Map<a::b>". */
static const char *without_scope(const char *name)
{
	const char *start = name;
	int depth = 0;
	for (const char *c = name; *c; c++) {
		depth += (*c == '<' || *c == '(') - (*c == '>' || *c == ')');
		if (!depth && c[0] == ':' && c[1] == ':')
			start = c + 2;
	}
	return start;
}

static void put_head(struct printer *printer, const struct placement_rules *rules, const char *name)
{
	const struct type *type = rules->type;
	if (type->is_named_by_typedef || text_ends_with(name, "(anonymous)")) {
		put(printer, type->is_named_by_typedef ? "typedef struct" : "struct");
	} else {
		put(printer, text_ends_with(name, ">") ? "template <> " : "");
		put(printer, text_starts_with(name, "struct ") ? "" : "struct ");
		put(printer, name);
	}
	const char *separator = " : ";
	for (uint32_t i = 0; i < rules->first_data; i++) {
		const struct member *base = &rules->members[i];
		if (base->role != MEMBER_BASE || !base->record)
			continue;
		put(printer, separator);
		put(printer, type_table_name(printer->shapes.table, base->record));
		separator = ", ";
	}
	text_append(printer->text, " {\n");
	if (type->language == LANGUAGE_CXX)
		text_append(printer->text, "\t/* Member functions, static members and nested types "
					   "stay as they are. */\n");
}

static void put_members(struct printer *printer, const struct placement_rules *rules,
			const struct proposal *proposal, uint32_t line_size)
{
	uint64_t line = 0;
	printer->depth = 1;
	for (uint32_t i = 0; i < proposal->member_count; i++) {
		const struct proposed_member *proposed = &proposal->members[i];
		const struct member *member = &rules->members[proposed->number];
		uint64_t offset = proposed->position.bit / 8;
		if (member->role == MEMBER_VTABLE_POINTER)
			text_append(printer->text, "\t/* The vtable pointer comes first. */\n");
		if (member->role != MEMBER_DATA)
			continue;
		if (offset / line_size > line)
			text_append_format(printer->text,
					   "\t/* --- cache line %" PRIu64 " --- */\n",
					   offset / line_size);
		line = MAX(line, offset / line_size);
		AUTO_FREE char *comment =
			memory_format("%5" PRIu64 " %5" PRIu64 "%s", offset, member->size,
				      proposed->is_hot ? "  hot" : "");
		put_member(printer, rules, proposed->number, proposed->position, comment);
	}
}

void definition_append(struct text *text, const struct proposal *proposal, uint32_t line_size)
{
	if (proposal_language(proposal) == LANGUAGE_GO)
		return go_definition_append(text, proposal, line_size);
	struct printer printer = { .text = text, .shapes.table = proposal->table };
	CLEANUP(placement_rules_deinit) struct placement_rules rules;
	if (!placement_rules_init(&rules, &printer.shapes, proposal->type)) {
		const char *name = without_scope(type_table_name(proposal->table, proposal->type));
		uint32_t outer_pack = begin_pack(&printer, rules.pack);
		put_head(&printer, &rules, name);
		put_members(&printer, &rules, proposal, line_size);
		put(&printer, "}");
		put_attributes(&printer, rules.is_packed, proposal->end.spelled_alignment);
		if (rules.type->is_named_by_typedef) {
			put(&printer, " ");
			put(&printer, name);
		}
		text_append(text, ";\n");
		end_pack(&printer, outer_pack);
	}
	shapes_deinit(&printer.shapes);
}
