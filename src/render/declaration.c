#include "render/declaration.h"

#include <string.h>

#include "base/memory.h"
#include "profile/sites.h"
#include "render/format.h"

enum { MAX_NAMED_BINARIES = 3 };

static void append_around_name(struct text *text, const struct type_table *table,
			       const struct member *member, const char *name)
{
	const char *prefix = type_table_text(table, member->prefix);
	text_append(text, prefix);
	if (member->is_declared_inline)
		text_append(text, text_ends_with(prefix, " ") ? "{ ... }" : " { ... }");
	if (*name && *prefix && !strchr("*&( ", text->bytes[text->length - 1]))
		text_append(text, " ");
	text_append(text, name);
	text_append(text, type_table_text(table, member->suffix));
}

void declaration_append(struct text *text, const struct type_table *table,
			const struct member *member)
{
	if (member_is_base(member)) {
		text_append(text, type_table_text(table, member->prefix ?: member->name));
		return;
	}
	append_around_name(text, table, member, type_table_text(table, member->name));
	if (member->bit_size)
		text_append_format(text, ":%u", member->bit_size);
}

void declaration_append_line(struct text *text, const struct type_table *table,
			     enum language language, const struct member *member, bool is_open)
{
	if (language == LANGUAGE_GO) {
		if (!member->is_embedded)
			text_append_format(text, "%s ", type_table_text(table, member->name));
		text_append(text, type_table_text(table, member->prefix));
		text_append(text, is_open ? " {" : "");
	} else if (is_open) {
		text_append(text, type_table_text(table, member->prefix ?: member->name));
		text_append(text, text_ends_with(text_string(text), " ") ? "{" : " {");
	} else {
		declaration_append(text, table, member);
		text_append(text, ";");
	}
	if (member_is_base(member))
		text_append(text,
			    member->role == MEMBER_BASE ? "  /* base */" : "  /* virtual base */");
}

void declaration_append_closing(struct text *text, const struct type_table *table,
				enum language language, const struct member *member)
{
	if (language == LANGUAGE_GO)
		return text_append(text, "}");
	const char *name = member_is_base(member) ? "" : type_table_text(table, member->name);
	text_append_format(text, "}%s%s%s;", *name ? " " : "", name,
			   type_table_text(table, member->suffix));
}

void declaration_append_type(struct text *text, const struct type_table *table,
			     const struct member *member)
{
	size_t start = text->length;
	append_around_name(text, table, member, "");
	while (text->length > start && text->bytes[text->length - 1] == ' ')
		text_truncate(text, text->length - 1);
}

void declaration_drop_scope(struct text *declaration, const char *class_name)
{
	AUTO_FREE char *scope = memory_format("%s::", class_name);
	size_t length = strlen(scope);
	for (char *at = declaration->bytes; at && (at = strstr(at, scope));) {
		if (at > declaration->bytes && !strchr(" <(", at[-1])) {
			at++;
			continue;
		}
		memmove(at, at + length, strlen(at + length));
		text_truncate(declaration, declaration->length - length);
	}
}

static void append_binaries(struct text *text, const struct profile_type *type)
{
	CLEANUP(map_deinit) struct map names = { 0 };
	const struct profile_binary *previous = NULL;
	vector_for_each(site, &type->sites) {
		const struct profile_binary *binary = site_owner(*site).binary;
		if (binary == previous)
			continue;
		previous = binary;
		size_t known = names.count;
		map_put(&names, map_hash_string(previous->identity->name), true);
		if (names.count > known && known < MAX_NAMED_BINARIES)
			text_append_format(text, "%s%s", known ? ", " : "",
					   previous->identity->name);
	}
	if (names.count > MAX_NAMED_BINARIES)
		text_append_format(text, " and %zu more", names.count - MAX_NAMED_BINARIES);
}

void declaration_append_facts(struct text *text, const struct profile *profile,
			      const struct profile_type *type)
{
	text_append(text, "(");
	append_binaries(text, type);
	text_append_format(text, ")  %s byte%s", format_number(type->size).text,
			   format_plural(type->size));
	if (type_table_type(type->members.table, type->id)->kind == TYPE_SCALAR || !type->size)
		return;
	uint64_t lines = (type->size - 1) / profile->recording->cache_line_size + 1;
	text_append_format(text, ", %s cache line%s", format_number(lines).text,
			   format_plural(lines));
}
