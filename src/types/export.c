#include "types/export.h"

#include <limits.h>

#include "base/memory.h"
#include "types/declarator.h"

/* No scalar but a vector is aligned further, on any of the supported ABIs. */
enum { MAX_NATURAL_ALIGNMENT = 16 };

void source_type_display_name(struct source_type *type, struct text *name)
{
	type->provider->operations->write_name(type, name);
}

static uint32_t power_of_two_in(uint64_t size)
{
	return size ? (uint32_t)MIN(size & -size, MAX_NATURAL_ALIGNMENT) : 1;
}

static uint32_t scalar_alignment(struct source_type *type)
{
	enum number_format format = type->unaliased->format;
	bool is_pair = format == NUMBER_MEMBER_POINTER
			       ? type->size > sizeof(uint64_t)
			       : format == NUMBER_COMPLEX && type->kind == SOURCE_FLOAT;
	return power_of_two_in(is_pair ? type->size / 2 : type->size);
}

static uint32_t natural_alignment(struct source_type *type, const struct type_table *table,
				  const struct member *member)
{
	if (member->record)
		return type_table_type(table, member->record)->alignment;
	for (; type->kind == SOURCE_ARRAY; type = source_type_target(type))
		if (type->is_vector)
			return (uint32_t)(type->size & -type->size) ?: 1;
	return type->is_incomplete ? power_of_two_in(member->offset | sizeof(uint64_t))
				   : scalar_alignment(type);
}

static type_id export_at_depth(struct source_type *source, struct type_table *table,
			       unsigned depth);

static void export_declarator(struct source_type *record, struct source_field *field,
			      struct type_table *table, struct member *member)
{
	CLEANUP(declarator_deinit) struct declarator declarator = { 0 };
	record->provider->operations->write_declarator(record, field, &declarator);
	bool is_vtable = field->role == MEMBER_VTABLE_POINTER && record->language != LANGUAGE_GO;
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
		.is_embedded = field->is_embedded,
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
	uint32_t declared = PROVIDER_ASK(record->provider, declared_alignment, natural, field,
					 element->size, natural);
	member.alignment = field->stated_alignment ?: declared;
	member.has_explicit_alignment = member.alignment != natural || declared != natural;
	return member;
}

/* Debug information does not say that a struct is packed, but a misaligned member shows it. */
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
	record->unaliased->is_being_exported = true;
	for (uint32_t i = 0; i < type->member_count; i++)
		members[i] = export_field(record, &fields[i], table, depth);
	record->unaliased->is_being_exported = false;
	type->kind = record->kind == SOURCE_UNION ? TYPE_UNION : TYPE_STRUCT;
	type->is_named_by_typedef = record != record->unaliased;
	infer_alignment(type, members, record->unaliased->stated_alignment);
	return type_table_add(table, type, members);
}

static type_id export_anew(struct source_type *source, struct type_table *table, unsigned depth)
{
	AUTO_TEXT name = { 0 };
	enum language language = source->provider->operations->write_name(source, &name);
	struct type type = { .name = string_table_intern(&table->strings, text_string(&name)),
			     .size = source->size,
			     .language = language };
	if (source_type_is_record(source))
		return export_record(source, &type, table, depth);
	type.alignment = scalar_alignment(source);
	return type_table_add(table, &type, NULL);
}

static type_id export_at_depth(struct source_type *source, struct type_table *table, unsigned depth)
{
	if (source->exported || source->unaliased->is_being_exported || depth >= TYPE_MAX_DEPTH)
		return source->exported;
	/* Most C structs come from headers, and so again in every unit. */
	struct type_provider *provider = source->provider;
	uint64_t hash = PROVIDER_ASK(provider, content_hash, 0, source);
	uint64_t known = map_get(&provider->exported, hash);
	if (known) {
		source->exported_height = (uint8_t)(known >> 32);
		return source->exported = (type_id)known;
	}
	source->exported = export_anew(source, table, depth);
	if (hash)
		map_put(&provider->exported, hash,
			(uint64_t)source->exported_height << 32 | source->exported);
	return source->exported;
}

type_id source_type_export(struct source_type *type, struct type_table *table)
{
	return export_at_depth(type, table, 0);
}
