#include "dwarf/source_field.h"

#include <limits.h>
#include <string.h>

#include "base/text.h"
#include "dwarf/source_type.h"

typedef VECTOR(struct source_field) field_vector;

/* False if the offset is not a constant, as that of a virtual base is not. */
static bool read_offset(const struct die *member, uint64_t *offset)
{
	*offset = 0;
	if (!die_has(member, DW_AT_data_member_location) ||
	    die_number(member, DW_AT_data_member_location, offset))
		return true;
	Dwarf_Attribute attribute;
	Dwarf_Op *operations;
	size_t count;
	if (dwarf_getlocation(die_attribute(member, DW_AT_data_member_location, &attribute),
			      &operations, &count) ||
	    count != 1 || operations->atom != DW_OP_plus_uconst)
		return false;
	*offset = operations->number;
	return true;
}

static enum variant_role read_variant(const struct die *parent, uint64_t *tag_value)
{
	if (die_tag(parent) == DW_TAG_variant)
		return die_number(parent, DW_AT_discr_value, tag_value) ? VARIANT_NUMBERED
									: VARIANT_DEFAULT;
	return die_tag(parent) == DW_TAG_variant_part ? VARIANT_TAG : VARIANT_NONE;
}

static void add_field(struct source_type *record, const struct die *parent, struct die *die,
		      field_vector *fields)
{
	uint64_t offset, bits_from_top;
	bool is_virtual = die_has(die, DW_AT_virtuality);
	bool is_static = die_has(die, DW_AT_declaration) || die_has(die, DW_AT_external);
	if (is_static || (!read_offset(die, &offset) && !is_virtual))
		return;
	uint64_t bit_size = die_number_or(die, DW_AT_bit_size, 0);
	struct die *kept = ARENA_NEW(&record->provider->arena, struct die, 1);
	*kept = *die;
	struct source_field field = { .name = die_name(die),
				      .bit_size = (uint16_t)bit_size,
				      .position = (uint32_t)fields->count,
				      .stated_alignment = die_stated_alignment(die),
				      .description = kept };
	uint64_t bits = offset * CHAR_BIT + die_number_or(die, DW_AT_data_bit_offset, 0);
	if (die_number(die, DW_AT_bit_offset, &bits_from_top))
		bits += (die_number_or(die, DW_AT_byte_size, 0)
				 ?: source_field_type(record, &field)->size) *
				CHAR_BIT -
			bits_from_top - bit_size;
	field.variant = read_variant(parent, &field.tag_value);
	field.offset = bits / CHAR_BIT;
	field.bit_offset = (uint8_t)(bits % CHAR_BIT);

	if (die_tag(die) == DW_TAG_inheritance) {
		field.role = is_virtual ? MEMBER_VIRTUAL_BASE : MEMBER_BASE;
		field.name = source_field_type(record, &field)->name;
	} else if (record->language == LANGUAGE_CXX && field.name &&
		   (text_starts_with(field.name, "_vptr.") ||
		    text_starts_with(field.name, "_vptr$"))) {
		field.role = MEMBER_VTABLE_POINTER;
		field.name = "_vptr";
	} else if (record->language == LANGUAGE_GO && die_tag(type_die(record)) == DW_TAG_typedef &&
		   strcmp(field.name ?: "", "tab") == 0) {
		field.role = MEMBER_VTABLE_POINTER; /* of an interface */
	} else if (record->language == LANGUAGE_RUST && !field.name) {
		field.name = "_tag";
	} else if (record->language == LANGUAGE_GO) {
		Dwarf_Attribute flag;
		dwarf_formflag(die_attribute(die, DW_AT_go_embedded_field, &flag),
			       &field.is_embedded);
	}
	if (field.offset <= record->size)
		vector_push(fields, field);
}

static void add_fields(struct source_type *record, struct die *parent, field_vector *fields,
		       unsigned depth)
{
	die_for_each_child(child, parent) {
		int tag = die_tag(child);
		if (tag == DW_TAG_member || tag == DW_TAG_inheritance)
			add_field(record, parent, child, fields);
		else if ((tag == DW_TAG_variant_part || tag == DW_TAG_variant) &&
			 depth < DIE_MAX_DEPTH)
			add_fields(record, child, fields, depth + 1);
	}
}

/*
 * DWARF gives a virtual base's offset only as a read from the vtable. In a complete object a sole
 * virtual base comes last, so its place is known if it exactly fills the rest. Others are dropped.
 */
static void place_virtual_bases(struct source_type *record, field_vector *fields)
{
	enum { POINTER_ALIGNMENT = 8 };
	uint64_t end = POINTER_ALIGNMENT;
	size_t kept = 0, virtual_count = 0;
	struct source_field base = { 0 };
	vector_for_each(field, fields) {
		if (field->role == MEMBER_VIRTUAL_BASE) {
			base = *field;
			virtual_count++;
		} else {
			fields->items[kept++] = *field;
		}
	}
	fields->count = kept;
	if (virtual_count != 1)
		return;
	vector_for_each(field, fields)
		end = MAX(end, field->offset + source_field_type(record, field)->size);
	uint64_t size = source_field_type(record, &base)->size;
	uint64_t alignment = MIN(size & -size, POINTER_ALIGNMENT);
	if (size < 2)
		return;
	base.offset = (end + alignment - 1) / alignment * alignment;
	if (base.offset + size <= record->size &&
	    record->size - base.offset - size < POINTER_ALIGNMENT)
		vector_push(fields, base);
}

static int compare_fields(const void *left, const void *right)
{
	const struct source_field *a = left, *b = right;
	return COMPARE(a->offset, b->offset) ?: COMPARE(a->position, b->position);
}

static bool is_in_order(const field_vector *fields)
{
	for (size_t i = 1; i < fields->count; i++)
		if (fields->items[i - 1].offset > fields->items[i].offset)
			return false;
	return true;
}

struct source_field *debug_fields(struct source_type *record, uint32_t *count)
{
	CLEANUP(vector_deinit) field_vector fields = { 0 };
	/* A Go interface has the members of the runtime's struct. */
	struct die *die = type_die(record);
	if (source_type_is_record(record) && die_tag(die) == DW_TAG_typedef)
		die = type_die(source_type_of(type_reader(record), die));
	if (source_type_is_record(record) && !record->is_incomplete)
		add_fields(record, die, &fields, 0);
	place_virtual_bases(record, &fields);
	if (!is_in_order(&fields))
		vector_sort(&fields, compare_fields);
	*count = (uint32_t)fields.count;
	return ARENA_COPY_VECTOR(&record->provider->arena, &fields);
}

struct source_type *debug_field_type(struct source_type *record, struct source_field *field)
{
	if (!field->offset && die_has(type_die(record), DW_AT_go_elem))
		return source_type_of_slice_data(type_reader(record), field->description);
	return source_type_of(type_reader(record), field->description);
}
