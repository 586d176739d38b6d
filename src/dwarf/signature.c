#include "dwarf/signature.h"

#include <string.h>

#include "dwarf/location.h"
#include "dwarf/reader.h"

typedef VECTOR(struct parameter) parameter_vector;

/* Class hierarchies are searched no deeper: each level can multiply the work. */
enum { MAX_CLASS_DEPTH = 8 };

static uint32_t register_at_entry(struct die *parameter, uint64_t entry)
{
	Dwarf_Attribute attribute;
	Dwarf_Op *operations;
	size_t count;
	struct location location;
	if (die_attribute(parameter, DW_AT_location, &attribute) &&
	    dwarf_getlocation_addr(&attribute, entry, &operations, &count, 1) == 1 &&
	    location_decode(operations, count, NULL, &location) && location.base == BASE_REGISTER &&
	    !location.is_in_memory && !location.offset)
		return location.dwarf_register;
	return NO_DWARF_REGISTER;
}

static void add_parameters(struct debug_reader *reader, struct die *parent, const uint64_t *entry,
			   parameter_vector *parameters, bool is_pack)
{
	die_for_each_child(child, parent) {
		int tag = die_tag(child);
		if (tag == DW_TAG_GNU_formal_parameter_pack && !is_pack)
			add_parameters(reader, child, entry, parameters, true);
		if (tag != DW_TAG_formal_parameter)
			continue;
		struct parameter parameter = { source_type_of(reader, child), die_name(child),
					       entry ? register_at_entry(child, *entry)
						     : NO_DWARF_REGISTER };
		/*
		 * GCC describes all of a constructor's variants at once, with their hidden flags.
		 */
		if (!parameters->count || !die_inherits(child, DW_AT_artificial))
			vector_push(parameters, parameter);
	}
}

static bool find_entry(struct die *function, uint64_t *entry)
{
	Dwarf_Addr base, end;
	return !dwarf_entrypc(DIE_HANDLE(function), entry) ||
	       dwarf_ranges(DIE_HANDLE(function), 0, &base, entry, &end) > 0;
}

/* GCC marks its clones only in their symbols' names: foo.isra.0, foo.constprop.0, foo.part.0. */
static bool follows_abi(struct source_type *function, const uint64_t *entry)
{
	if (die_language(&function->die, LANGUAGE_C) == LANGUAGE_RUST ||
	    die_number_or(&function->die, DW_AT_calling_convention, DW_CC_normal) != DW_CC_normal)
		return false;
	const struct symbol *symbol =
		entry ? binary_symbol_at(function->reader->binary, *entry) : NULL;
	return !symbol || !strchr(symbol->name, '.');
}

const struct signature *source_type_signature(struct source_type *function)
{
	if (function->signature)
		return function->signature;
	struct debug_reader *reader = function->reader;
	struct signature *signature = ARENA_NEW(&reader->arena, struct signature, 1);
	struct die die = function->die, origin;
	uint64_t entry;
	bool has_code = find_entry(&die, &entry);
	signature->is_defined_here = has_code;
	signature->result = source_type_of(reader, &die);
	signature->never_returns = die_inherits(&die, DW_AT_noreturn);
	signature->follows_abi = follows_abi(function, has_code ? &entry : NULL);

	/* Only the abstract description is sure to list every parameter, in order. */
	if (signature->follows_abi && die_reference(&die, DW_AT_abstract_origin, &origin))
		die = origin;
	CLEANUP(vector_deinit) parameter_vector parameters = { 0 };
	add_parameters(reader, &die, has_code && !signature->follows_abi ? &entry : NULL,
		       &parameters, false);
	signature->parameters = ARENA_COPY_VECTOR(&reader->arena, &parameters);
	signature->parameter_count = (uint32_t)parameters.count;
	function->signature = signature;
	return signature;
}

static bool is_in_slot(struct die *method, uint64_t slot)
{
	Dwarf_Attribute attribute;
	Dwarf_Op *operations;
	size_t count;
	const char *name;
	/* clang gives every virtual destructor slot 0. */
	return die_has(method, DW_AT_vtable_elem_location) &&
	       die_attribute(method, DW_AT_vtable_elem_location, &attribute) &&
	       !dwarf_getlocation(&attribute, &operations, &count) && count == 1 &&
	       operations->atom == DW_OP_constu && operations->number == slot &&
	       (name = die_name(method)) && *name != '~';
}

struct source_type *source_type_virtual_function(struct source_type *class, uint64_t slot)
{
	/* A class shares its vtable with the base at its start, and with that one's. */
	for (unsigned depth = 0; class && depth < DIE_MAX_DEPTH; depth++) {
		die_for_each_child(child, &class->unaliased->die)
			if (die_tag(child) == DW_TAG_subprogram && is_in_slot(child, slot))
				return source_type_from_die(class->reader, child);
		uint32_t count;
		struct source_field *fields = source_type_fields(class, &count);
		struct source_type *derived = class;
		class = NULL;
		for (uint32_t i = 0; i < count && !fields[i].offset && !class; i++)
			if (fields[i].role == MEMBER_BASE &&
			    source_field_size(derived, &fields[i]) > 1)
				class = source_field_type(derived, &fields[i]);
	}
	return NULL;
}

static bool is_copy_constructor(struct source_type *class, struct die *method, const char *name)
{
	size_t length = strlen(name);
	if (!class->name || strncmp(class->name, name, length) != 0 ||
	    (class->name[length] && class->name[length] != '<'))
		return false;
	const struct signature *signature =
		source_type_signature(source_type_from_die(class->reader, method));
	if (signature->parameter_count != 2)
		return false;
	struct source_type *source = signature->parameters[1].type;
	return source->kind == SOURCE_POINTER && die_tag(&source->die) != DW_TAG_pointer_type &&
	       source_type_equal(source_type_target(source), class);
}

static bool has_own_copy_or_destructor(struct source_type *class)
{
	die_for_each_child(child, &class->die) {
		const char *name = die_tag(child) == DW_TAG_subprogram ? die_name(child) : NULL;
		if (!name || die_has(child, DW_AT_artificial) || die_has(child, DW_AT_deleted) ||
		    die_number_or(child, DW_AT_defaulted, 0) == DW_DEFAULTED_in_class)
			continue;
		if (*name == '~' || is_copy_constructor(class, child, name))
			return true;
	}
	return false;
}

static bool is_nontrivial(struct source_type *type, unsigned depth)
{
	struct source_type *class = type->unaliased;
	if (!source_type_is_record(class) || class->language != LANGUAGE_CXX ||
	    depth > MAX_CLASS_DEPTH)
		return false;
	uint64_t convention;
	if (die_number(&class->die, DW_AT_calling_convention, &convention))
		return convention == DW_CC_pass_by_reference;
	if (class->is_incomplete || has_own_copy_or_destructor(class))
		return true;
	uint32_t count;
	struct source_field *fields = source_type_fields(class, &count);
	for (uint32_t i = 0; i < count; i++)
		if (fields[i].role == MEMBER_VTABLE_POINTER ||
		    is_nontrivial(source_field_type(class, &fields[i]), depth + 1))
			return true;
	return false;
}

bool source_type_is_passed_by_address(struct source_type *record)
{
	return is_nontrivial(record, 0);
}
