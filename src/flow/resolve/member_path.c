#include "flow/resolve/member_path.h"

#include <string.h>

void member_path_copy(struct member_path *to, const struct member_path *from)
{
	/* GCC would make one memcpy() of it all a `rep movs`, which is slow to start. */
	memcpy(to, from, offsetof(struct member_path, levels));
	for (unsigned i = 0; i < from->depth; i++)
		to->levels[i] = from->levels[i];
}

void alternatives_add(struct alternatives *alternatives, const char *name)
{
	for (unsigned i = 0; name && i < MIN(alternatives->count, MAX_NAMED_ALTERNATIVES); i++)
		if (strcmp(alternatives->names[i], name) == 0)
			return;
	if (!name || alternatives->count > MAX_NAMED_ALTERNATIVES)
		return;
	if (alternatives->count < MAX_NAMED_ALTERNATIVES)
		alternatives->names[alternatives->count] = name;
	alternatives->count++;
}

bool member_path_spread(struct member_path *path, uint64_t stride)
{
	for (uint8_t depth = path->depth; depth--;) {
		const struct level *level = &path->levels[depth];
		struct source_type *own = source_field_type(level->record, level->field);
		struct alternatives found = { .level = depth };
		bool are_alike = true;
		uint32_t count;
		struct source_field *fields = source_type_fields(level->record, &count);
		for (struct source_field *field = fields;
		     level->record->kind == SOURCE_STRUCT && field < fields + count; field++) {
			struct source_type *type = source_field_type(level->record, field);
			uint64_t distance =
				(uint64_t)llabs((int64_t)(field->offset - level->field->offset));
			if ((distance && distance != stride) || field->bit_size ||
			    type->kind != own->kind || type->size != own->size ||
			    (source_type_is_record(own) && !source_type_equal(type, own)))
				continue;
			alternatives_add(&found, field->name);
			are_alike &= source_type_equal(type, own);
		}
		if (found.count > 1) {
			path->alternatives = found;
			path->content = are_alike ? path->content : NULL;
			return true;
		}
	}
	return false;
}

const struct level *member_path_named_level(const struct member_path *path)
{
	for (unsigned i = path->depth; i--;)
		if (path->levels[i].field->name)
			return &path->levels[i];
	return NULL;
}

bool member_path_same_name(const struct member_path *left, const struct member_path *right)
{
	const struct level *first = member_path_named_level(left),
			   *second = member_path_named_level(right);
	return first && second && strcmp(first->field->name, second->field->name) == 0;
}
