#include "flow/resolve/naming.h"

#include <string.h>

static unsigned certain_depth(const struct member_path *path)
{
	return path->alternatives.count > 1 ? path->alternatives.level : path->depth;
}

static void append_alternatives(struct text *text, const struct alternatives *alternatives)
{
	for (unsigned i = 0; i < alternatives->count; i++) {
		const char *name = i < MAX_NAMED_ALTERNATIVES ? alternatives->names[i] : "etc";
		if (i)
			text_append(text, "|");
		text_append_bytes(text, name, strcspn(name, "<"));
	}
}

/* A base class goes by its name without its template arguments. */
void naming_append_path(struct text *text, const struct member_path *path)
{
	size_t start = text->length;
	for (const struct level *level = path->levels; level < path->levels + path->depth;
	     level++) {
		const char *name = level->field->name;
		if (!name)
			continue;
		if (text->length > start)
			text_append(text, ".");
		if (level == &path->levels[certain_depth(path)])
			append_alternatives(text, &path->alternatives);
		else
			text_append_bytes(text, name, strcspn(name, "<"));
		for (struct source_type *type = source_field_type(level->record, level->field);
		     type->kind == SOURCE_ARRAY; type = source_type_target(type))
			text_append(text, "[]");
	}
}

/* With printf, routes took a hundredth of a kernel's analysis. */
static void append_number(struct text *text, size_t number)
{
	if (number >= 10)
		append_number(text, number / 10);
	text_append_bytes(text, &"0123456789"[number % 10], 1);
}

void naming_append_route(struct text *text, const struct member_path *path)
{
	for (unsigned i = 0; i < certain_depth(path); i++) {
		uint32_t count;
		const struct source_field *fields =
			source_type_fields(path->levels[i].record, &count);
		if (i)
			text_append(text, ".");
		append_number(text, (size_t)(path->levels[i].field - fields));
	}
}

void naming_append_provenance(struct text *text, const struct source_name *source_name)
{
	if (!source_name->name)
		return;
	for (unsigned i = 0; i < source_name->indirections; i++)
		text_append(text, "*");
	const char *owner = source_name->owner ? source_name->owner->name : NULL;
	if (owner) {
		text_append_bytes(text, owner, strcspn(owner, "<"));
		text_append(text, ".");
	}
	text_append(text, source_name->name);
	if (source_name->is_call)
		text_append(text, "()");
}
