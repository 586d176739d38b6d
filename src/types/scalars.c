#include "types/scalars.h"

#include <string.h>

/* A walk visits no more types than this, since each level of nesting can multiply the work. */
enum { MAX_VISITS = 512 };

struct walk {
	struct scalar_layout *layout;
	unsigned visits;
};

static void add_scalar(struct scalar_layout *layout, struct scalar scalar, uint64_t alignment)
{
	if (layout->count == MAX_SCALARS || !scalar.size || !alignment) {
		layout->is_in_doubt = true;
		return;
	}
	layout->scalars[layout->count++] = scalar;
	layout->alignment = MAX(layout->alignment, alignment);
	layout->is_misaligned |= scalar.offset % alignment != 0;
}

static void add_number(struct scalar_layout *layout, struct source_type *type, uint64_t offset)
{
	enum { WORD = 8 };
	enum number_format format = type->unaliased->format;
	const char *name = type->unaliased->name ?: "";
	unsigned parts = format == NUMBER_COMPLEX ? 2 : 1;
	struct scalar scalar = { offset, type->size / parts, SCALAR_INTEGER };
	if (type->kind == SOURCE_FLOAT || format == NUMBER_DECIMAL)
		scalar.kind = scalar.size > WORD && !strstr(name, "128") ? SCALAR_LONG_DOUBLE
									 : SCALAR_FLOAT;
	/* A pointer to a method is two words, and a wide _BitInt is passed in many ways. */
	uint64_t alignment = format == NUMBER_MEMBER_POINTER ? WORD : scalar.size;
	layout->is_in_doubt |= scalar.size > WORD && strstr(name, "_BitInt");
	for (; parts--; scalar.offset += scalar.size)
		add_scalar(layout, scalar, alignment);
}

static void add_type(struct walk *walk, struct source_type *type, uint64_t offset);

static void add_array(struct walk *walk, struct source_type *type, uint64_t offset)
{
	enum { SMALLEST_VECTOR = 8 };
	struct scalar_layout *layout = walk->layout;
	struct source_type *element = source_type_target(type);
	if (type->is_vector) {
		layout->is_in_doubt |= type->size < SMALLEST_VECTOR || type->size == element->size;
		add_scalar(layout, (struct scalar){ offset, type->size, SCALAR_VECTOR },
			   type->size);
		return;
	}
	/* GCC ignores a flexible array, and checks the alignment of the first element alone. */
	layout->is_in_doubt |= !type->size;
	add_type(walk, element, offset);
	bool was_misaligned = layout->is_misaligned;
	for (uint64_t at = element->size; at < type->size && !layout->is_in_doubt;
	     at += element->size)
		add_type(walk, element, offset + at);
	layout->is_in_doubt |= layout->is_misaligned != was_misaligned;
}

static void add_record(struct walk *walk, struct source_type *type, uint64_t offset)
{
	struct scalar_layout *layout = walk->layout;
	uint64_t alignment = type->unaliased->stated_alignment;
	layout->alignment = MAX(layout->alignment, alignment);
	uint32_t count;
	struct source_field *fields = source_type_fields(type, &count);
	for (struct source_field *field = fields; field < fields + count; field++) {
		struct source_type *member = source_field_type(type, field);
		uint32_t before = layout->count;
		alignment = field->bit_size ? member->size : field->stated_alignment;
		layout->alignment = MAX(layout->alignment, alignment);
		if (field->bit_size)
			add_scalar(layout,
				   (struct scalar){ offset + field->offset,
						    source_field_size(type, field),
						    SCALAR_INTEGER },
				   1);
		else
			add_type(walk, member, offset + field->offset);
		layout->has_empty_member |= layout->count == before && field->role != MEMBER_BASE;
	}
}

static void add_type(struct walk *walk, struct source_type *type, uint64_t offset)
{
	if (++walk->visits > MAX_VISITS || type->is_incomplete)
		walk->layout->is_in_doubt = true;
	else if (source_type_is_record(type))
		add_record(walk, type, offset);
	else if (type->kind == SOURCE_ARRAY)
		add_array(walk, type, offset);
	else
		add_number(walk->layout, type, offset);
}

void scalar_layout_of(struct source_type *type, struct scalar_layout *layout)
{
	*layout = (struct scalar_layout){ .alignment = 1 };
	add_type(&(struct walk){ layout, 0 }, type, 0);
}

bool scalar_layout_is_homogeneous(const struct scalar_layout *layout, uint64_t size,
				  unsigned max_members)
{
	const struct scalar *first = layout->scalars;
	if (!layout->count || first->kind == SCALAR_INTEGER ||
	    first->size > LARGEST_HOMOGENEOUS_MEMBER || size > max_members * first->size ||
	    size % first->size)
		return false;
	unsigned filled = 0;
	for (const struct scalar *scalar = first; scalar < first + layout->count; scalar++) {
		if (scalar->kind != first->kind || scalar->size != first->size ||
		    scalar->offset >= size)
			return false;
		filled |= 1U << scalar->offset / first->size;
	}
	return filled == (1U << size / first->size) - 1;
}
