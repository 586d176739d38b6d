#include "types/export.h"

#include <limits.h>

#include "base/memory.h"
#include "dwarf/declarator.h"
#include "dwarf/outline.h"
#include "dwarf/unit_index.h"

enum { MAX_NATURAL_ALIGNMENT = 16 };

static enum language language_of(struct source_type *type)
{
	if (source_type_is_record(type) || !type->die.unit)
		return type->language;
	const struct unit_index *unit = type->reader->unit;
	return die_language(&type->die, unit ? unit->language : LANGUAGE_C);
}

void source_type_display_name(struct source_type *type, struct text *name)
{
	if (source_type_is_record(type) || type->is_enum) {
		declarator_type_name(type->reader, &type->die, language_of(type), name);
		return;
	}
	CLEANUP(declarator_deinit) struct declarator declarator;
	declarator_init(&declarator, type->reader, type->die.unit ? &type->die : NULL,
			language_of(type));
	text_append(name, text_string(&declarator.prefix));
	text_append(name, text_string(&declarator.suffix));
}

static uint32_t power_of_two_in(uint64_t size)
{
	return size ? (uint32_t)MIN(size & -size, MAX_NATURAL_ALIGNMENT) : 1;
}

static uint32_t stated_alignment(struct die *die)
{
	uint64_t alignment = die_number_or(die, DW_AT_alignment, 0);
	return alignment <= INT32_MAX && !(alignment & (alignment - 1)) ? (uint32_t)alignment : 0;
}

static uint32_t scalar_alignment(struct source_type *type)
{
	struct die *die = &type->unaliased->die;
	if (!die->unit)
		return 1;
	bool is_pair =
		die_tag(die) == DW_TAG_ptr_to_member_type
			? type->size > sizeof(uint64_t)
			: type->kind == SOURCE_FLOAT &&
				  die_number_or(die, DW_AT_encoding, 0) == DW_ATE_complex_float;
	return power_of_two_in(is_pair ? type->size / 2 : type->size);
}

static uint32_t natural_alignment(struct source_type *type, const struct type_table *table,
				  const struct member *member)
{
	if (member->record)
		return type_table_type(table, member->record)->alignment;
	for (; type->kind == SOURCE_ARRAY; type = source_type_target(type))
		if (die_has(&type->die, DW_AT_GNU_vector))
			return (uint32_t)(type->size & -type->size) ?: 1;
	return type->is_incomplete ? power_of_two_in(member->offset | sizeof(uint64_t))
				   : scalar_alignment(type);
}

/* A typedef can state an alignment, and `_Atomic` aligns a small struct to its size. */
static uint32_t declared_alignment(struct source_field *field, uint64_t size, uint32_t natural)
{
	struct die owner = field->die, type;
	for (unsigned depth = 0; depth < DIE_MAX_DEPTH && die_type(&owner, &type); depth++) {
		int tag = die_tag(&type);
		if (tag == DW_TAG_typedef && stated_alignment(&type))
			return stated_alignment(&type);
		if (tag == DW_TAG_atomic_type && size == power_of_two_in(size))
			return MAX(natural, (uint32_t)size);
		if (tag != DW_TAG_typedef && tag != DW_TAG_const_type &&
		    tag != DW_TAG_volatile_type && tag != DW_TAG_array_type)
			break;
		owner = type;
	}
	return natural;
}

static type_id export_at_depth(struct source_type *source, struct type_table *table,
			       unsigned depth);

static void export_declarator(struct source_type *record, struct source_field *field,
			      struct type_table *table, struct member *member)
{
	struct die type;
	CLEANUP(declarator_deinit) struct declarator declarator;
	declarator_init(&declarator, record->reader, die_type(&field->die, &type) ? &type : NULL,
			record->language);
	if (!field->die.unit) { /* a part of a Fortran array's descriptor */
		text_truncate(&declarator.prefix, 0);
		text_append(&declarator.prefix, member->is_array ? "long" : "void *");
		if (member->is_array)
			text_append_format(&declarator.suffix, "[%zu]",
					   (size_t)member->size / member->unit_size);
	}
	bool is_vtable = field->role == MEMBER_VTABLE_POINTER;
	member->prefix = string_table_intern(
		&table->strings, is_vtable ? "void **" : text_string(&declarator.prefix));
	if (!is_vtable)
		member->suffix =
			string_table_intern(&table->strings, text_string(&declarator.suffix));
	member->is_declared_inline = declarator.is_declared_inline && member->record;
}

static struct member export_field(struct source_type *record, struct source_field *field,
				  struct type_table *table, unsigned depth)
{
	struct source_type *type = source_field_type(record, field);
	struct source_type *element = source_type_element(type);
	struct member member = {
		.name = string_table_intern(&table->strings, field->name),
		.offset = field->offset,
		.size = source_field_size(record, field),
		.bit_size = field->bit_size,
		.bit_offset = field->bit_offset,
		.role = field->role,
		.is_array = type->kind == SOURCE_ARRAY,
	};
	if (member.is_array || member.bit_size)
		member.unit_size = (uint32_t)MIN(element->size, UINT32_MAX);
	if (source_type_is_record(element) && !element->is_incomplete) {
		type_id id = export_at_depth(element, table, depth + 1);
		if (id && element->exported_height + 1 < TYPE_MAX_DEPTH) {
			member.record = id;
			record->exported_height =
				(uint8_t)MAX(record->exported_height, element->exported_height + 1);
		}
	}
	export_declarator(record, field, table, &member);
	uint32_t natural = natural_alignment(type, table, &member);
	uint32_t declared = declared_alignment(field, element->size, natural);
	member.alignment = stated_alignment(&field->die) ?: declared;
	member.has_explicit_alignment = member.alignment != natural || declared != natural;
	return member;
}

/* DWARF does not say that a struct is packed, but a member that is out of place shows it. */
static bool is_out_of_place(const struct member *member)
{
	if (!member->bit_size)
		return member->offset % member->alignment != 0;
	uint64_t bits = (member->offset % member->alignment) * CHAR_BIT + member->bit_offset;
	return bits + member->bit_size > (uint64_t)member->unit_size * CHAR_BIT;
}

static void infer_alignment(struct type *type, const struct member *members, uint32_t stated)
{
	uint32_t widest = 1, widest_explicit = 1;
	for (uint32_t i = 0; i < type->member_count; i++) {
		widest = MAX(widest, members[i].alignment);
		if (members[i].has_explicit_alignment)
			widest_explicit = MAX(widest_explicit, members[i].alignment);
		type->is_packed |= is_out_of_place(&members[i]);
	}
	type->is_packed |= type->size % widest != 0;
	uint32_t natural = type->is_packed ? widest_explicit : widest;
	type->alignment = stated ?: natural;
	type->has_explicit_alignment = type->alignment != natural;
}

static type_id export_record(struct source_type *record, struct type *type,
			     struct type_table *table, unsigned depth)
{
	struct source_field *fields = source_type_fields(record, &type->member_count);
	AUTO_FREE struct member *members = ALLOCATE(struct member, type->member_count);
	record->unaliased->is_converting = true;
	for (uint32_t i = 0; i < type->member_count; i++)
		members[i] = export_field(record, &fields[i], table, depth);
	record->unaliased->is_converting = false;
	type->kind = record->kind == SOURCE_UNION ? TYPE_UNION : TYPE_STRUCT;
	type->is_named_by_typedef = record != record->unaliased;
	infer_alignment(type, members, stated_alignment(&record->unaliased->die));
	return type_table_add(table, type, members);
}

static type_id export_anew(struct source_type *source, struct type_table *table, unsigned depth)
{
	AUTO_TEXT name = { 0 };
	source_type_display_name(source, &name);
	struct type type = { .name = string_table_intern(&table->strings, text_string(&name)),
			     .size = source->size,
			     .language = language_of(source) };
	if (source_type_is_record(source))
		return export_record(source, &type, table, depth);
	type.alignment = scalar_alignment(source);
	return type_table_add(table, &type, NULL);
}

static type_id export_at_depth(struct source_type *source, struct type_table *table, unsigned depth)
{
	if (source->exported || source->unaliased->is_converting || depth >= TYPE_MAX_DEPTH)
		return source->exported;
	/* Most C structs come from headers, and so again in every unit. */
	struct debug_reader *reader = source->reader;
	bool has_outline = source_type_is_record(source) && source->language == LANGUAGE_C;
	uint64_t outline = has_outline ? outline_of(reader, &source->die) : 0;
	uint64_t known = map_get(&reader->exported, outline);
	if (known) {
		source->exported_height = (uint8_t)(known >> 32);
		return source->exported = (type_id)known;
	}
	source->exported = export_anew(source, table, depth);
	if (has_outline)
		map_put(&reader->exported, outline,
			(uint64_t)source->exported_height << 32 | source->exported);
	return source->exported;
}

type_id source_type_export(struct source_type *type, struct type_table *table)
{
	return export_at_depth(type, table, 0);
}
