#include "dwarf/declaration.h"

#include <inttypes.h>

#include "dwarf/source_type.h"
#include "dwarf/type_name.h"

static enum language language_of(struct source_type *type)
{
	if (source_type_is_record(type) || !type->unit)
		return type->language;
	const struct unit_index *unit = type_reader(type)->unit;
	return die_language(type_die(type), unit ? unit->language : LANGUAGE_C);
}

enum language debug_write_name(struct source_type *type, struct text *name)
{
	enum language language = language_of(type);
	if (source_type_is_record(type) || type->is_enum) {
		type_name_full(type_reader(type), type_die(type), language, name);
		return language;
	}
	CLEANUP(declarator_deinit) struct declarator declarator;
	type_name_declarator(&declarator, type_reader(type), type->unit ? type_die(type) : NULL,
			     language);
	text_append(name, text_string(&declarator.prefix));
	text_append(name, text_string(&declarator.suffix));
	return language;
}

/* The members of a Fortran array's descriptor have no DIEs. */
static void write_descriptor_member(const struct source_type *type, struct declarator *declarator)
{
	bool is_bounds = type->kind == SOURCE_ARRAY;
	text_append(&declarator->prefix, is_bounds ? "long" : "void *");
	if (is_bounds)
		text_append_format(&declarator->suffix, "[%" PRIu64 "]",
				   type->size / type->target->size);
}

void debug_write_declarator(struct source_type *record, struct source_field *field,
			    struct declarator *declarator)
{
	struct die type;
	if (field->description)
		type_name_declarator(declarator, type_reader(record),
				     die_type(field->description, &type) ? &type : NULL,
				     record->language);
	else
		write_descriptor_member(field->type, declarator);
}

/* A typedef can state an alignment, and `_Atomic` aligns a small struct to its size. */
uint32_t debug_declared_alignment(struct source_field *field, uint64_t size, uint32_t natural)
{
	enum { LARGEST_ATOMIC = 16 };
	if (!field->description)
		return natural;
	struct die owner = *(struct die *)field->description, type;
	for (unsigned depth = 0; depth < DIE_MAX_DEPTH && die_type(&owner, &type); depth++) {
		int tag = die_tag(&type);
		if (tag == DW_TAG_typedef && die_stated_alignment(&type))
			return die_stated_alignment(&type);
		if (tag == DW_TAG_atomic_type && size <= LARGEST_ATOMIC &&
		    __builtin_popcountll(size) == 1)
			return MAX(natural, (uint32_t)size);
		if (tag != DW_TAG_typedef && tag != DW_TAG_const_type &&
		    tag != DW_TAG_volatile_type && tag != DW_TAG_array_type)
			break;
		owner = type;
	}
	return natural;
}

const char *debug_declaring_file(struct source_type *record)
{
	const struct die *die = type_die(record);
	return die_tag(die) ? dwarf_decl_file(DIE_HANDLE(die)) : NULL;
}
