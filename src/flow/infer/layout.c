#include "flow/infer/layout.h"

#include "base/vector.h"

/* Unions in unions multiply the paths. */
enum { MAX_VISITS = 1024 };

/* Old code declares a flexible array with one element, perhaps inside a last member. */
static bool is_open_ended(struct source_type *type, unsigned depth)
{
	/* In Go an empty array is a marker, as in atomic.Pointer. */
	if (type->language == LANGUAGE_GO && !type->size)
		return false;
	if (type->kind == SOURCE_ARRAY)
		return type->size <= source_type_target(type)->size;
	uint32_t count;
	struct source_field *fields = source_type_fields(type, &count);
	for (uint32_t i = count;
	     i-- && depth < MAX_NESTING / 4 && fields[i].offset == fields[count - 1].offset;)
		if (is_open_ended(source_field_type(type, &fields[i]), depth + 1))
			return true;
	return false;
}

struct source_field *layout_fields_near(struct source_type *record, uint64_t offset,
					struct source_field **first)
{
	uint32_t count;
	struct source_field *fields = source_type_fields(record, &count);
	struct source_field *end =
		fields + sorted_count_up_to(fields, count, sizeof(*fields), offset);
	*first = record->language == LANGUAGE_RUST ? fields : end;
	while (*first > fields && ((*first)[-1].offset == end[-1].offset || (*first)[-1].bit_size))
		--*first;
	return end;
}

bool layout_field_covers(struct source_type *record, struct source_field *field, uint64_t offset)
{
	if (offset - field->offset < source_field_size(record, field))
		return true;
	uint32_t count;
	const struct source_field *fields = source_type_fields(record, &count);
	return field->offset == fields[count - 1].offset &&
	       is_open_ended(source_field_type(record, field), 0);
}

static bool contains(struct source_type *outer, uint64_t offset, struct source_type *inner,
		     uint64_t inner_offset, unsigned *visits)
{
	if (offset < inner_offset || ++*visits > MAX_VISITS)
		return false;
	if (offset == inner_offset && source_type_equal(outer, inner))
		return true;
	if (outer->kind == SOURCE_ARRAY) {
		struct source_type *element = source_type_target(outer);
		return element->size &&
		       contains(element, offset % element->size, inner, inner_offset, visits);
	}
	if (!source_type_is_record(outer))
		return false;
	struct source_field *field, *end = layout_fields_near(outer, offset, &field);
	for (; field < end; field++)
		if (layout_field_covers(outer, field, offset) &&
		    contains(source_field_type(outer, field), offset - field->offset, inner,
			     inner_offset, visits))
			return true;
	return false;
}

bool layout_contains(struct source_type *outer, uint64_t offset, struct source_type *inner,
		     uint64_t inner_offset)
{
	unsigned visits = 0;
	return contains(outer, offset, inner, inner_offset, &visits);
}

static bool in_one_array(struct source_type *type, uint64_t low, uint64_t high, unsigned *visits)
{
	if (type->kind == SOURCE_ARRAY)
		return (high - low) % (source_type_element(type)->size ?: UINT64_MAX) == 0;
	struct source_field *field, *end = layout_fields_near(type, low, &field);
	for (; field < end && ++*visits < MAX_VISITS; field++)
		if (layout_field_covers(type, field, high) &&
		    in_one_array(source_field_type(type, field), low - field->offset,
				 high - field->offset, visits))
			return true;
	return false;
}

bool layout_in_one_array(struct source_type *type, uint64_t low, uint64_t high)
{
	return in_one_array(type, low, high, &(unsigned){ 0 });
}

struct source_type *layout_starting_at(struct source_type *type, uint64_t offset)
{
	for (unsigned depth = 0; depth < MAX_NESTING; depth++) {
		if (type->kind == SOURCE_ARRAY) {
			type = source_type_target(type);
			offset = type->size ? offset % type->size : offset;
		} else {
			struct source_field *field, *end = layout_fields_near(type, offset, &field);
			/* An empty base or a marker can share its offset with a member. */
			while (field < end &&
			       (!layout_field_covers(type, field, offset) ||
				(field + 1 < end && source_field_size(type, field) <= 1)))
				field++;
			if (field == end || (type->kind == SOURCE_UNION && end - field > 1))
				return NULL;
			offset -= field->offset;
			type = source_field_type(type, field);
		}
		if (!offset)
			return type;
	}
	return NULL;
}
