#include "dwarf/signature.h"

#include <string.h>

#include "dwarf/location.h"
#include "dwarf/source_type.h"

/* Later parameters are far past the registers, and matching them all would take quadratic time. */
enum { MAX_PARAMETERS = 64 };

static void locate(struct parameter *parameter, struct die *die, struct die *function,
		   uint64_t entry)
{
	Dwarf_Attribute attribute;
	Dwarf_Op *operations;
	size_t count;
	struct location frame_base, location;
	bool has_frame = location_of_frame_base(function, &frame_base);
	if (!die_attribute(die, DW_AT_location, &attribute) ||
	    dwarf_getlocation_addr(&attribute, entry, &operations, &count, 1) != 1)
		return;
	/* The pieces of a Go value follow from the first. */
	if (die_is_go(die) && count > 1 && operations[1].atom == DW_OP_piece)
		count = 1;
	if (!location_decode(operations, count, has_frame ? &frame_base : NULL, &location))
		return;
	if (location.base == BASE_REGISTER && !location.is_in_memory && !location.offset)
		parameter->dwarf_register = location.dwarf_register;
	parameter->is_in_callers_frame =
		location.base == BASE_CFA && location.is_in_memory && location.offset >= 0;
}

static bool has_location_list(const struct die *die)
{
	Dwarf_Attribute attribute;
	Dwarf_Block expression;
	return die_attribute(die, DW_AT_location, &attribute) &&
	       dwarf_formblock(&attribute, &expression) != 0;
}

typedef VECTOR(struct die) die_vector;

static void list_parameters(struct die *parent, die_vector *dies, bool is_pack)
{
	die_for_each_child(child, parent) {
		if (die_tag(child) == DW_TAG_GNU_formal_parameter_pack && !is_pack)
			list_parameters(child, dies, true);
		else if (die_tag(child) == DW_TAG_formal_parameter)
			vector_push(dies, *child);
	}
}

/* The one of `dies` that is `abstract` or an instance of it, or null. */
static struct die *instance_of(const struct die *abstract, die_vector *dies)
{
	struct die origin;
	vector_for_each(die, dies)
		if (die->at == abstract->at ||
		    (die_reference(die, DW_AT_abstract_origin, &origin) &&
		     origin.at == abstract->at))
			return die;
	return NULL;
}

static void read_parameters(struct signature *signature, struct source_type *function,
			    uint64_t entry)
{
	/* Only the abstract description is sure to list every parameter, in order. */
	struct die origin;
	bool has_origin = signature->follows_abi &&
			  die_reference(type_die(function), DW_AT_abstract_origin, &origin);
	CLEANUP(vector_deinit) die_vector listed = { 0 };
	CLEANUP(vector_deinit) die_vector own = { 0 };
	list_parameters(has_origin ? &origin : type_die(function), &listed, false);
	if (signature->is_defined_here)
		list_parameters(type_die(function), &own, false);
	die_for_each_child(child, has_origin ? &origin : type_die(function))
		signature->is_variadic |= die_tag(child) == DW_TAG_unspecified_parameters;
	listed.count = MIN(listed.count, MAX_PARAMETERS);
	signature->parameters =
		ARENA_NEW(&function->provider->arena, struct parameter, listed.count);
	vector_for_each(die, &listed) {
		/* GCC lists the hidden parameters of all of a constructor's variants. */
		if (signature->follows_abi && signature->parameter_count &&
		    die_inherits(die, DW_AT_artificial))
			break;
		struct parameter *parameter = &signature->parameters[signature->parameter_count++];
		*parameter = (struct parameter){ source_type_of(type_reader(function), die),
						 die_name(die), NO_DWARF_REGISTER, false };
		struct die *instance = instance_of(die, &own);
		if (!instance)
			continue;
		locate(parameter, instance, type_die(function), entry);
		signature->is_tracked |= has_location_list(instance);
	}
}

static bool is_go_result(const struct die *parameter)
{
	struct die origin;
	Dwarf_Attribute attribute;
	bool is_result;
	if (die_reference(parameter, DW_AT_abstract_origin, &origin))
		parameter = &origin;
	return !dwarf_formflag(die_attribute(parameter, DW_AT_variable_parameter, &attribute),
			       &is_result) &&
	       is_result;
}

/* The number of parameters in a name such as "func(int, []byte) error"; else SIZE_MAX. */
static size_t count_go_parameters(const char *name)
{
	if (!text_starts_with(name, "func("))
		return SIZE_MAX;
	const char *at = name + strlen("func(");
	size_t count = *at != ')';
	for (int depth = 1; *at && depth; at++) {
		depth += !!strchr("([{", *at) - !!strchr(")]}", *at);
		count += depth == 1 && *at == ',';
	}
	return count;
}

/* Some releases list a result twice. */
static bool has_result_named(const struct signature *signature, const char *name)
{
	for (uint32_t i = 0; name && i < signature->result_count; i++)
		if (strcmp(signature->results[i].name ?: "", name) == 0)
			return true;
	return false;
}

/*
 * Go lists the results after the parameters. In a function type, older releases do not mark them,
 * and give pointers to their types: then only the type's name tells where they start.
 */
static void read_go_parameters(struct signature *signature, struct source_type *function,
			       uint64_t entry)
{
	struct die *own = type_die(function);
	CLEANUP(vector_deinit) die_vector listed = { 0 };
	list_parameters(own, &listed, false);
	listed.count = MIN(listed.count, MAX_PARAMETERS);
	struct arena *arena = &function->provider->arena;
	signature->parameters = ARENA_NEW(arena, struct parameter, listed.count);
	signature->results = ARENA_NEW(arena, struct parameter, listed.count);
	size_t named = die_tag(own) == DW_TAG_subroutine_type
			       ? count_go_parameters(die_name(own) ?: "")
			       : SIZE_MAX;
	signature->follows_abi = named != SIZE_MAX;
	vector_for_each(die, &listed) {
		struct parameter parameter = { source_type_of(type_reader(function), die),
					       die_name(die), NO_DWARF_REGISTER, false };
		if (is_go_result(die)) {
			if (!has_result_named(signature, parameter.name))
				signature->results[signature->result_count++] = parameter;
		} else if (signature->parameter_count == named) {
			parameter.type = source_type_target(parameter.type);
			signature->results[signature->result_count++] = parameter;
		} else {
			locate(&parameter, die, own, entry);
			signature->parameters[signature->parameter_count++] = parameter;
		}
	}
}

static bool find_entry(struct die *function, uint64_t *entry)
{
	Dwarf_Addr base, end;
	return !dwarf_entrypc(DIE_HANDLE(function), entry) ||
	       dwarf_ranges(DIE_HANDLE(function), 0, &base, entry, &end) > 0;
}

/* With LTO, the abstract description has the source's language and attributes. */
static struct die source_description(struct die die)
{
	struct die origin;
	for (unsigned depth = 0;
	     depth < DIE_MAX_DEPTH && die_reference(&die, DW_AT_abstract_origin, &origin); depth++)
		die = origin;
	return die;
}

/* Rust has a convention of its own, and Fortran passes addresses where it lists values. */
static bool passes_as_c_does(const struct die *die)
{
	enum { UNSTATED = -1, C_17 = 0x2c, C_23 = 0x3e };
	switch (die->unit->language) {
	case UNSTATED:
	case DW_LANG_C89:
	case DW_LANG_C:
	case DW_LANG_C99:
	case DW_LANG_C11:
	case C_17:
	case C_23:
	case DW_LANG_ObjC:
	case DW_LANG_ObjC_plus_plus:
		return true;
	default:
		return die_language(die, LANGUAGE_C) == LANGUAGE_CXX;
	}
}

/* GCC marks its clones only in their symbols' names: foo.isra.0, foo.constprop.0, foo.part.0. */
static bool is_clone(struct debug_reader *reader, uint64_t entry)
{
	const struct symbol *symbol = binary_symbol_at(reader->binary, entry);
	return symbol && strchr(symbol->name, '.');
}

static bool has_undeduced_result(const struct die *function)
{
	struct die type;
	return die_type(function, &type) && die_tag(&type) == DW_TAG_unspecified_type &&
	       strstr(die_name(&type) ?: "", "auto");
}

struct signature *debug_signature(struct source_type *function)
{
	struct debug_reader *reader = type_reader(function);
	struct signature *signature = ARENA_NEW(&reader->provider.arena, struct signature, 1);
	struct die *die = type_die(function), source = source_description(*die);
	uint64_t entry = 0;
	uint64_t convention =
		die_number_or(die, DW_AT_calling_convention,
			      die_number_or(&source, DW_AT_calling_convention, DW_CC_normal));
	signature->is_defined_here = find_entry(die, &entry);
	signature->result = source_type_of(reader, die);
	if (die_is_go(die)) {
		read_go_parameters(signature, function, entry);
		return signature;
	}
	signature->is_result_unknown = has_undeduced_result(die);
	signature->never_returns = die_inherits(die, DW_AT_noreturn);
	signature->has_foreign_convention = convention >= DW_CC_lo_user;
	signature->follows_abi = convention == DW_CC_normal && passes_as_c_does(&source) &&
				 !(signature->is_defined_here && is_clone(reader, entry));
	read_parameters(signature, function, entry);
	return signature;
}
