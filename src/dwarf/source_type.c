#include "dwarf/source_type.h"

#include <string.h>

#include "dwarf/declarator.h"
#include "dwarf/unit_index.h"

enum { POINTER_SIZE = 8 };

static struct source_type *convert(struct debug_reader *reader, struct die *die, unsigned depth);

static struct source_type *new_type(struct debug_reader *reader, const struct die *die,
				    enum source_kind kind)
{
	struct source_type *type = ARENA_NEW(&reader->arena, struct source_type, 1);
	type->kind = kind;
	type->reader = reader;
	type->unaliased = type;
	if (die)
		type->die = *die;
	return type;
}

static struct source_type *void_type(struct debug_reader *reader)
{
	struct source_type *type = map_get_pointer(&reader->types, 0);
	if (!type)
		map_put_pointer(&reader->types, 0, type = new_type(reader, NULL, SOURCE_VOID));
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
	struct source_type *type = new_type(reader, die, kind);
	uint64_t size = die_number_or(die, DW_AT_byte_size, usual_size);
	type->size = size <= SOURCE_MAX_SIZE ? size : 0;
	type->name = die_name(die);
	return type;
}

static struct source_type *convert_number(struct debug_reader *reader, struct die *die)
{
	uint64_t encoding = die_number_or(die, DW_AT_encoding, DW_ATE_unsigned);
	bool is_float = encoding == DW_ATE_float || encoding == DW_ATE_complex_float;
	struct source_type *type =
		new_sized_type(reader, die, is_float ? SOURCE_FLOAT : SOURCE_INTEGER, sizeof(int));
	type->is_signed = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
	type->is_enum = die_tag(die) == DW_TAG_enumeration_type;
	return type;
}

static struct source_type *convert_typedef(struct debug_reader *reader, struct die *die,
					   unsigned depth)
{
	struct source_type *meaning = convert_type_of(reader, die, depth);
	if (source_type_is_record(meaning)
		    ? meaning->name != NULL
		    : meaning->kind != SOURCE_INTEGER && meaning->kind != SOURCE_FLOAT)
		return meaning;
	struct source_type *alias = new_type(reader, die, meaning->kind);
	alias->size = meaning->size;
	alias->name = die_name(die);
	alias->language = meaning->language;
	alias->is_signed = meaning->is_signed;
	alias->is_enum = meaning->is_enum;
	alias->is_incomplete = meaning->is_incomplete;
	alias->unaliased = meaning->unaliased;
	return alias;
}

static struct source_type *convert_array(struct debug_reader *reader, struct die *die,
					 unsigned depth)
{
	uint64_t counts[DIE_MAX_DEPTH];
	size_t dimensions = 0;
	die_for_each_child(child, die)
		if (die_tag(child) == DW_TAG_subrange_type && dimensions < ARRAY_SIZE(counts))
			counts[dimensions++] = declarator_array_length(child);
	if (!dimensions)
		counts[dimensions++] = 0;

	struct source_type *type = convert_type_of(reader, die, depth);
	while (dimensions--) {
		struct source_type *array = new_type(reader, die, SOURCE_ARRAY);
		array->target = type;
		if (type->size && counts[dimensions] <= SOURCE_MAX_SIZE / type->size)
			array->size = type->size * counts[dimensions];
		type = array;
	}
	return type;
}

/*
 * C cannot touch the members of a struct that its unit does not define. C++ compilers describe a
 * class in few of the units that use it, and LTO mixes units.
 */
static bool find_definition(struct debug_reader *reader, struct die *declaration, struct die *found)
{
	const struct unit_index *unit = unit_index_of(reader, declaration);
	if (!unit || (unit->language == LANGUAGE_C && unit->is_self_contained) ||
	    !die_name(declaration))
		return false;
	AUTO_TEXT name = { 0 };
	declarator_scoped_name(reader, declaration, &name);
	uint64_t key = unit_name_key(NAME_RECORD, text_string(&name));
	return unit_index_find(unit, key, found) ||
	       unit_index_find(debug_reader_unit_naming(reader, key), key, found);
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
	case DW_TAG_ptr_to_member_type: {
		bool is_method = convert_type_of(reader, die, depth)->kind == SOURCE_FUNCTION;
		return new_sized_type(reader, die, SOURCE_INTEGER,
				      is_method ? 2 * POINTER_SIZE : POINTER_SIZE);
	}
	case DW_TAG_typedef:
		return convert_typedef(reader, die, depth);
	case DW_TAG_const_type:
	case DW_TAG_volatile_type:
	case DW_TAG_restrict_type:
	case DW_TAG_atomic_type:
	case DW_TAG_immutable_type:
		return convert_type_of(reader, die, depth);
	case DW_TAG_array_type:
		return convert_array(reader, die, depth);
	case DW_TAG_structure_type:
	case DW_TAG_class_type:
	case DW_TAG_union_type:
		return convert_record(reader, die, depth);
	case DW_TAG_subroutine_type:
	case DW_TAG_subprogram:
		return new_sized_type(reader, die, SOURCE_FUNCTION, 0);
	default:
		return void_type(reader);
	}
}

static struct source_type *convert(struct debug_reader *reader, struct die *die, unsigned depth)
{
	struct source_type *type = map_get_pointer(&reader->types, (uintptr_t)die->at);
	if (type)
		return type;
	if (depth > DIE_MAX_DEPTH)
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

struct source_type *source_type_target(struct source_type *type)
{
	if (!type->target)
		type->target = type->kind == SOURCE_POINTER
				       ? source_type_of(type->reader, &type->die)
				       : void_type(type->reader);
	return type->target;
}

struct source_type *source_type_argument(struct source_type *type)
{
	die_for_each_child(child, &type->unaliased->die)
		if (die_tag(child) == DW_TAG_template_type_parameter)
			return source_type_of(type->reader, child);
	return NULL;
}

bool source_type_equal(struct source_type *left, struct source_type *right)
{
	for (unsigned depth = 0; depth < DIE_MAX_DEPTH; depth++) {
		if (left->unaliased == right->unaliased)
			return true;
		if (left->kind != right->kind || left->size != right->size)
			return false;
		if (source_type_is_record(left))
			return left->name && right->name && left->die.unit != right->die.unit &&
			       strcmp(left->name, right->name) == 0;
		if (left->kind != SOURCE_POINTER && left->kind != SOURCE_ARRAY)
			return left->is_signed == right->is_signed &&
			       left->is_enum == right->is_enum;
		left = source_type_target(left);
		right = source_type_target(right);
	}
	return false;
}
