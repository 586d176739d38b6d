#include "dwarf/source_type.h"

#include <string.h>

#include "dwarf/definitions.h"
#include "dwarf/type_name.h"

enum { POINTER_SIZE = 8 };
/* The bound ends a damaged file's cycles. Recursive templates make chains of hundreds of typedefs.
 */
enum { MAX_TYPE_CHAIN = 2048 };

static struct source_type *convert(struct debug_reader *reader, struct die *die, unsigned depth);

struct source_type *source_type_create(struct debug_reader *reader, const struct die *die,
				       enum source_kind kind)
{
	struct described_type {
		struct source_type type;
		struct die die;
	} *both = ARENA_NEW(&reader->provider.arena, struct described_type, 1);
	if (die)
		both->die = *die;
	struct source_type *type = &both->type;
	type->kind = kind;
	type->language = die_is_go(&both->die) ? LANGUAGE_GO : LANGUAGE_C;
	type->unaliased = type;
	type->provider = &reader->provider;
	type->unit = both->die.unit;
	type->description = &both->die;
	return type;
}

static struct source_type *void_type(struct debug_reader *reader)
{
	struct source_type *type = map_get_pointer(&reader->types, 0);
	if (!type)
		map_put_pointer(&reader->types, 0,
				type = source_type_create(reader, NULL, SOURCE_VOID));
	return type;
}

static struct source_type *convert_type_of(struct debug_reader *reader, struct die *owner,
					   unsigned depth)
{
	struct die die;
	return die_type(owner, &die) ? convert(reader, &die, depth + 1) : void_type(reader);
}

static struct source_type *new_sized_type(struct debug_reader *reader, struct die *die,
					  enum source_kind kind, uint64_t usual_size)
{
	struct source_type *type = source_type_create(reader, die, kind);
	uint64_t size = die_number_or(die, DW_AT_byte_size, usual_size);
	type->size = size <= SOURCE_MAX_SIZE ? size : 0;
	type->name = die_name(die);
	type->is_stand_in = die_is_go(die) && strstr(type->name ?: "", "go.shape.");
	return type;
}

static enum number_format format_of(uint64_t encoding)
{
	enum { COMPLEX_INTEGER = DW_ATE_lo_user };
	if (encoding == DW_ATE_complex_float || encoding == COMPLEX_INTEGER)
		return NUMBER_COMPLEX;
	return encoding == DW_ATE_decimal_float ? NUMBER_DECIMAL : NUMBER_PLAIN;
}

static struct source_type *convert_number(struct debug_reader *reader, struct die *die)
{
	uint64_t encoding = die_number_or(die, DW_AT_encoding, DW_ATE_unsigned);
	bool is_float = encoding == DW_ATE_float || encoding == DW_ATE_complex_float;
	struct source_type *type =
		new_sized_type(reader, die, is_float ? SOURCE_FLOAT : SOURCE_INTEGER, sizeof(int));
	type->is_signed = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
	type->is_enum = die_tag(die) == DW_TAG_enumeration_type;
	type->format = format_of(encoding);
	return type;
}

static struct source_type *convert_member_pointer(struct debug_reader *reader, struct die *die,
						  unsigned depth)
{
	bool is_method = convert_type_of(reader, die, depth)->kind == SOURCE_FUNCTION;
	struct source_type *type = new_sized_type(reader, die, SOURCE_INTEGER,
						  is_method ? 2 * POINTER_SIZE : POINTER_SIZE);
	type->format = NUMBER_MEMBER_POINTER;
	return type;
}

static struct source_type *copy_of(struct debug_reader *reader, const struct source_type *type)
{
	return arena_copy(&reader->provider.arena, type, 1, sizeof(*type));
}

/* After `typedef char *Page`, the name is all that tells a page from other bytes. */
static struct source_type *name_buffer(struct debug_reader *reader, struct source_type *pointer,
				       const char *name)
{
	/* Any other target stays unconverted, since that may take a search of all units. */
	struct die declared, plain;
	if (!die_type(type_die(pointer), &declared))
		return pointer;
	bool is_const = die_tag(&declared) == DW_TAG_const_type && die_type(&declared, &plain);
	if (die_tag(is_const ? &plain : &declared) != DW_TAG_base_type ||
	    source_type_target(pointer)->size != 1)
		return pointer;
	struct source_type *named = copy_of(reader, pointer);
	named->target = copy_of(reader, pointer->target);
	named->target->buffer_name = name;
	return named;
}

/* Go's interfaces, maps and channels are typedefs of what the runtime keeps for them. */
static struct source_type *convert_go_builtin(struct debug_reader *reader, struct die *die,
					      struct source_type *meaning, unsigned depth)
{
	struct source_type *type = new_sized_type(reader, die, meaning->kind, meaning->size);
	if (meaning->kind == SOURCE_POINTER)
		type->target = convert_type_of(reader, type_die(meaning), depth + 1);
	return type;
}

/* A Go function value points to a closure, whose first word points to the code. */
static struct source_type *convert_go_function(struct debug_reader *reader, struct die *die)
{
	struct source_type *value = new_sized_type(reader, die, SOURCE_POINTER, POINTER_SIZE);
	value->target = new_sized_type(reader, die, SOURCE_POINTER, POINTER_SIZE);
	value->target->target = source_type_create(reader, die, SOURCE_FUNCTION);
	return value;
}

static struct source_type *convert_typedef(struct debug_reader *reader, struct die *die,
					   unsigned depth)
{
	struct source_type *meaning = convert_type_of(reader, die, depth);
	if (die_is_go(die) && die_has(die, DW_AT_go_kind) &&
	    (meaning->kind == SOURCE_POINTER || meaning->kind == SOURCE_STRUCT))
		return convert_go_builtin(reader, die, meaning, depth);
	if (meaning->kind == SOURCE_POINTER)
		return name_buffer(reader, meaning, die_name(die));
	if (source_type_is_record(meaning)
		    ? meaning->name != NULL
		    : meaning->kind != SOURCE_INTEGER && meaning->kind != SOURCE_FLOAT)
		return meaning;
	struct source_type *alias = source_type_create(reader, die, meaning->kind);
	alias->size = meaning->size;
	alias->name = die_name(die);
	alias->language = meaning->language;
	alias->is_signed = meaning->is_signed;
	alias->is_enum = meaning->is_enum;
	alias->is_incomplete = meaning->is_incomplete;
	alias->unaliased = meaning->unaliased;
	return alias;
}

static struct source_type *new_array(struct debug_reader *reader, struct die *die,
				     struct source_type *element, uint64_t count)
{
	struct source_type *array = source_type_create(reader, die, SOURCE_ARRAY);
	array->target = element;
	array->is_stand_in = element->is_stand_in;
	array->is_vector = die && die_has(die, DW_AT_GNU_vector);
	if (element->size && count <= SOURCE_MAX_SIZE / element->size)
		array->size = element->size * count;
	return array;
}

/* The end of the last word that the attribute's expression reads at `object + constant`. */
static uint64_t end_of_reads(struct die *die, unsigned code)
{
	Dwarf_Attribute attribute;
	Dwarf_Op *operations;
	size_t count;
	uint64_t end = 0;
	if (die_attribute(die, code, &attribute) &&
	    !dwarf_getlocation(&attribute, &operations, &count))
		for (size_t i = 1; i < count; i++)
			if (operations[i - 1].atom == DW_OP_push_object_address &&
			    operations[i].atom == DW_OP_plus_uconst &&
			    operations[i].number < UINT16_MAX)
				end = MAX(end, operations[i].number + POINTER_SIZE);
	return end;
}

/*
 * A Fortran array that is allocatable, a pointer or of assumed shape lies behind a descriptor: the
 * elements' address, then the compiler's record of the bounds. DWARF only says how to read it.
 */
static struct source_type *convert_descriptor(struct debug_reader *reader, struct die *die)
{
	struct source_type *descriptor = source_type_create(reader, die, SOURCE_STRUCT);
	descriptor->size = POINTER_SIZE;
	die_for_each_child(child, die) {
		descriptor->size = MAX(descriptor->size, end_of_reads(child, DW_AT_upper_bound));
		descriptor->size = MAX(descriptor->size, end_of_reads(child, DW_AT_byte_stride));
	}
	/* The array's own DIE gives the pointer its target. */
	struct source_type *address = source_type_create(reader, die, SOURCE_POINTER);
	address->size = POINTER_SIZE;
	struct source_type *word = source_type_create(reader, NULL, SOURCE_INTEGER);
	word->size = POINTER_SIZE;
	const struct source_field fields[] = {
		{ .name = "base_addr", .type = address },
		{ .name = "bounds",
		  .offset = POINTER_SIZE,
		  .type = new_array(reader, NULL, word, descriptor->size / POINTER_SIZE - 1) },
	};
	descriptor->field_count = ARRAY_SIZE(fields);
	descriptor->fields =
		arena_copy(&reader->provider.arena, fields, ARRAY_SIZE(fields), sizeof(*fields));
	descriptor->has_fields = true;
	return descriptor;
}

static struct source_type *convert_string(struct debug_reader *reader, struct die *die)
{
	struct source_type *character = source_type_create(reader, die, SOURCE_INTEGER);
	character->size = 1;
	return new_array(reader, die, character, die_number_or(die, DW_AT_byte_size, 0));
}

static struct source_type *convert_array(struct debug_reader *reader, struct die *die,
					 unsigned depth)
{
	uint64_t counts[DIE_MAX_DEPTH];
	size_t dimensions = 0;
	die_for_each_child(child, die)
		if (die_tag(child) == DW_TAG_subrange_type && dimensions < ARRAY_SIZE(counts))
			counts[dimensions++] = subrange_length(child);
	if (!dimensions)
		counts[dimensions++] = 0;

	struct source_type *type = convert_type_of(reader, die, depth);
	/* In Fortran the first index varies fastest, and in C the last. */
	for (size_t i = 0; i < dimensions; i++)
		type = new_array(reader, die, type,
				 counts[die_is_fortran(die) ? i : dimensions - 1 - i]);
	return type;
}

/*
 * C cannot touch the members of a struct that its unit does not define. C++ compilers describe a
 * class in few of the units that use it, and LTO mixes units. Where other units define the name in
 * several ways, none of them is known to be the one that is meant.
 */
static bool find_definition(struct debug_reader *reader, struct die *declaration, struct die *found)
{
	bool is_self_contained = unit_is_self_contained(declaration);
	if ((is_self_contained && die_language(declaration, LANGUAGE_CXX) == LANGUAGE_C) ||
	    !die_name(declaration))
		return false;
	uint64_t key = type_name_key(reader, declaration);
	/*
	 * A lender is another unit than the function's, reached through a class that it defines.
	 * It is not worth indexing, unless the name is ambiguous.
	 */
	bool is_lender =
		is_self_contained && reader->unit && reader->unit->die.unit != declaration->unit;
	if (!is_lender && unit_index_find(debug_reader_unit_of(reader, declaration), key, found))
		return true;
	AUTO_TEXT name = { 0 };
	type_name_scoped(reader, declaration, &name);
	if (!strstr(text_string(&name), "(anonymous")) {
		const struct definition *first = definitions_first_record(reader, key);
		if (first && !first->has_next)
			return definition_open_sole(reader, first, found);
	}
	return is_lender && unit_index_find(debug_reader_unit_of(reader, declaration), key, found);
}

static struct source_type *convert_record(struct debug_reader *reader, struct die *die,
					  unsigned depth)
{
	bool is_declaration = die_has(die, DW_AT_declaration);
	struct die definition;
	if (is_declaration && find_definition(reader, die, &definition))
		return convert(reader, &definition, depth + 1);
	enum source_kind kind = die_tag(die) == DW_TAG_union_type ? SOURCE_UNION : SOURCE_STRUCT;
	struct source_type *type = new_sized_type(reader, die, kind, 0);
	type->is_incomplete = is_declaration;
	type->stated_alignment = die_stated_alignment(die);
	if (die_has_simple_name(die)) {
		AUTO_TEXT name = { 0 };
		type_name_own(reader, die, &name);
		type->name = arena_copy_string(&reader->provider.arena, text_string(&name));
	}
	type->language = die_language(die, reader->unit ? reader->unit->language : LANGUAGE_C);
	return type;
}

static struct source_type *convert_by_tag(struct debug_reader *reader, struct die *die,
					  unsigned depth)
{
	switch (die_tag(die)) {
	case DW_TAG_base_type:
	case DW_TAG_enumeration_type:
		return convert_number(reader, die);
	case DW_TAG_pointer_type:
	case DW_TAG_reference_type:
	case DW_TAG_rvalue_reference_type:
		return new_sized_type(reader, die, SOURCE_POINTER, POINTER_SIZE);
	case DW_TAG_ptr_to_member_type:
		return convert_member_pointer(reader, die, depth);
	case DW_TAG_typedef:
		return convert_typedef(reader, die, depth);
	case DW_TAG_const_type:
	case DW_TAG_volatile_type:
	case DW_TAG_restrict_type:
	case DW_TAG_atomic_type:
	case DW_TAG_immutable_type:
		return convert_type_of(reader, die, depth);
	case DW_TAG_array_type:
		return die_has(die, DW_AT_data_location) ? convert_descriptor(reader, die)
							 : convert_array(reader, die, depth);
	case DW_TAG_string_type:
		return convert_string(reader, die);
	case DW_TAG_unspecified_type: /* assemblers use it too, for what they do not know */
		return strcmp(die_name(die) ?: "", "decltype(nullptr)") == 0
			       ? new_sized_type(reader, die, SOURCE_INTEGER, POINTER_SIZE)
			       : void_type(reader);
	case DW_TAG_structure_type:
	case DW_TAG_class_type:
	case DW_TAG_union_type:
		return convert_record(reader, die, depth);
	case DW_TAG_subroutine_type:
	case DW_TAG_subprogram:
		return die_has(die, DW_AT_go_kind)
			       ? convert_go_function(reader, die)
			       : new_sized_type(reader, die, SOURCE_FUNCTION, 0);
	default:
		return void_type(reader);
	}
}

static struct source_type *convert(struct debug_reader *reader, struct die *die, unsigned depth)
{
	struct source_type *type = map_get_pointer(&reader->types, (uintptr_t)die->at);
	if (type)
		return type;
	if (depth > MAX_TYPE_CHAIN)
		return void_type(reader);
	type = convert_by_tag(reader, die, depth);
	map_put_pointer(&reader->types, (uintptr_t)die->at, type);
	return type;
}

struct source_type *source_type_from_die(struct debug_reader *reader, struct die *die)
{
	return convert(reader, die, 0);
}

struct source_type *source_type_of(struct debug_reader *reader, struct die *owner)
{
	return convert_type_of(reader, owner, 0);
}

struct source_type *debug_target(struct source_type *type)
{
	return type->kind == SOURCE_POINTER ? source_type_of(type_reader(type), type_die(type))
					    : void_type(type_reader(type));
}

struct source_type *source_type_of_slice_data(struct debug_reader *reader, struct die *member)
{
	struct source_type *declared = source_type_of(reader, member);
	struct source_type *data =
		new_sized_type(reader, type_die(declared), SOURCE_POINTER, POINTER_SIZE);
	data->target = new_array(reader, NULL, source_type_target(declared), 0);
	return data;
}

uint64_t debug_layout_hash(struct source_type *record)
{
	return definition_layout(type_die(record));
}
