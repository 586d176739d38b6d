#include "types/source_type.h"

#include <limits.h>
#include <string.h>

struct source_type *source_type_target(struct source_type *type)
{
	if (!type->target)
		type->target = type->provider->operations->target(type);
	return type->target;
}

struct source_field *source_type_fields(struct source_type *type, uint32_t *count)
{
	struct source_type *record = type->unaliased;
	if (!record->has_fields) {
		record->fields = record->provider->operations->fields(record, &record->field_count);
		record->has_fields = true;
	}
	*count = record->field_count;
	return record->fields;
}

struct source_type *source_field_type(struct source_type *record, struct source_field *field)
{
	if (!field->type)
		field->type = record->provider->operations->field_type(record, field);
	return field->type;
}

uint64_t source_field_size(struct source_type *record, struct source_field *field)
{
	if (field->bit_size)
		return ((uint64_t)field->bit_offset + field->bit_size + CHAR_BIT - 1) / CHAR_BIT;
	const struct source_type *type = source_field_type(record, field);
	if (!type->is_incomplete)
		return type->size;
	const struct source_field *end = record->unaliased->fields + record->unaliased->field_count;
	for (const struct source_field *next = field; next < end; next++)
		if (next->offset > field->offset)
			return next->offset - field->offset;
	return record->size - field->offset;
}

uint64_t source_type_layout(struct source_type *type)
{
	struct source_type *record = type->unaliased;
	if (!record->layout)
		record->layout = record->provider->operations->layout_hash(record);
	return record->layout;
}

bool source_type_equal(struct source_type *left, struct source_type *right)
{
	for (unsigned depth = 0; depth < SOURCE_MAX_DEPTH; depth++) {
		if (left->unaliased == right->unaliased)
			return true;
		if (left->kind != right->kind || left->size != right->size)
			return false;
		if (source_type_is_record(left))
			return left->name && right->name && left->unit != right->unit &&
			       strcmp(left->name, right->name) == 0 &&
			       source_type_layout(left) == source_type_layout(right);
		if (left->kind != SOURCE_POINTER && left->kind != SOURCE_ARRAY)
			return left->is_signed == right->is_signed &&
			       left->is_enum == right->is_enum;
		left = source_type_target(left);
		right = source_type_target(right);
	}
	return false;
}

struct source_type *source_type_argument(struct source_type *type)
{
	return PROVIDER_ASK(type->provider, type_argument, NULL, type->unaliased);
}
