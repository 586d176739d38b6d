#include "dwarf/classes.h"

#include <string.h>

#include "base/text.h"
#include "dwarf/go.h"
#include "dwarf/source_type.h"

struct source_type *debug_type_argument(struct source_type *class)
{
	struct die element;
	if (die_reference(type_die(class), DW_AT_go_elem, &element))
		return source_type_from_die(type_reader(class), &element);
	die_for_each_child(child, type_die(class))
		if (die_tag(child) == DW_TAG_template_type_parameter)
			return source_type_of(type_reader(class), child);
	return NULL;
}

uint8_t debug_default_arguments(struct source_type *class)
{
	uint8_t count = 0;
	if (!text_ends_with(die_name(type_die(class)) ?: "", ">") &&
	    !die_has_simple_name(type_die(class)))
		return 0;
	die_for_each_child(child, type_die(class)) {
		int tag = die_tag(child);
		if (tag == DW_TAG_GNU_template_parameter_pack)
			return 0;
		if (tag == DW_TAG_template_type_parameter ||
		    tag == DW_TAG_template_value_parameter ||
		    tag == DW_TAG_GNU_template_template_param)
			count = die_has(child, DW_AT_default_value) ? (uint8_t)(count + 1) : 0;
	}
	return count;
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

struct source_type *debug_virtual_function(struct source_type *class, uint64_t slot)
{
	if (class->language == LANGUAGE_GO)
		return go_interface_method(class, slot);
	die_for_each_child(child, type_die(class))
		if (die_tag(child) == DW_TAG_subprogram && is_in_slot(child, slot))
			return source_type_from_die(type_reader(class), child);
	return NULL;
}

/* A method whose first parameter is a reference to its own class. */
struct copier {
	bool is_move, has_more_parameters;
};

static bool find_copier(struct source_type *class, struct die *method, struct copier *copier)
{
	struct source_type *source = NULL;
	*copier = (struct copier){ 0 };
	die_for_each_child(child, method) {
		int tag = die_tag(child);
		if (tag != DW_TAG_formal_parameter && tag != DW_TAG_unspecified_parameters)
			return false; /* a template is never a copy constructor */
		if (tag != DW_TAG_formal_parameter || die_has(child, DW_AT_artificial))
			continue;
		copier->has_more_parameters = source != NULL;
		source = source ?: source_type_of(type_reader(class), child);
	}
	if (!source || source->kind != SOURCE_POINTER ||
	    die_tag(type_die(source)) == DW_TAG_pointer_type)
		return false;
	copier->is_move = die_tag(type_die(source)) == DW_TAG_rvalue_reference_type;
	return source_type_equal(source_type_target(source), class);
}

static bool is_constructor(const struct source_type *class, const char *name)
{
	size_t length = strlen(name);
	return class->name && strncmp(class->name, name, length) == 0 &&
	       (!class->name[length] || class->name[length] == '<');
}

static struct copy_rules rules_of_methods(struct source_type *class)
{
	const struct copy_rules non_trivial = { .triviality = NON_TRIVIAL };
	bool has_deleted_copy = false, has_defaulted_copy = false;
	enum triviality triviality = TRIVIAL;
	die_for_each_child(child, type_die(class)) {
		if (die_number_or(child, DW_AT_virtuality, DW_VIRTUALITY_none))
			return non_trivial;
		const char *name = die_tag(child) == DW_TAG_subprogram ? die_name(child) : NULL;
		if (!name || die_has(child, DW_AT_artificial))
			continue;
		bool is_deleted = die_has(child, DW_AT_deleted);
		bool is_provided = !is_deleted && die_number_or(child, DW_AT_defaulted, 0) !=
							  DW_DEFAULTED_in_class;
		struct copier copier;
		if (*name == '~' && is_provided)
			return non_trivial;
		/* A move assignment deletes the implicit copy constructor. */
		if (strcmp(name, "operator=") == 0 && find_copier(class, child, &copier))
			has_deleted_copy |= copier.is_move;
		if (!is_constructor(class, name) || !find_copier(class, child, &copier))
			continue;
		if (copier.has_more_parameters) /* DWARF does not say whether they have defaults */
			triviality = TRIVIALITY_UNKNOWN;
		else if (is_provided)
			return non_trivial;
		else if (is_deleted)
			has_deleted_copy = true;
		else
			has_defaulted_copy = true;
	}
	return (struct copy_rules){ .triviality = triviality,
				    .is_uncopyable = has_deleted_copy && !has_defaulted_copy };
}

/* clang states how a class is passed, and GCC only lists its methods. */
struct copy_rules debug_copy_rules(struct source_type *class)
{
	uint64_t convention;
	if (!die_number(type_die(class), DW_AT_calling_convention, &convention))
		return rules_of_methods(class);
	return (struct copy_rules){ .triviality = convention == DW_CC_pass_by_reference
							  ? NON_TRIVIAL
							  : TRIVIAL,
				    .is_stated = true };
}
