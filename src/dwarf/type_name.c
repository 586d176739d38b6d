#include "dwarf/type_name.h"

#include <inttypes.h>
#include <string.h>

/* Function types and templates can nest so that the text doubles at each level. */
enum { MAX_DIES_IN_DECLARATOR = 2048 };

struct writer {
	struct debug_reader *reader;
	enum language language;
	unsigned dies_left;
};

uint64_t subrange_length(struct die *subrange)
{
	uint64_t number;
	if (die_number(subrange, DW_AT_count, &number))
		return number;
	uint64_t lower = die_is_fortran(subrange) ? 1 : 0;
	if (die_has(subrange, DW_AT_lower_bound) &&
	    !die_number(subrange, DW_AT_lower_bound, &lower))
		return 0;
	return die_number(subrange, DW_AT_upper_bound, &number) ? number - lower + 1 : 0;
}

static void write_type_of(struct writer *writer, struct die *owner, struct declarator *out);

static void append_type_of(struct writer *writer, struct die *owner, struct text *name)
{
	CLEANUP(declarator_deinit) struct declarator type = { 0 };
	write_type_of(writer, owner, &type);
	text_append(name, text_string(&type.prefix));
	text_append(name, text_string(&type.suffix));
}

/* Spells a template's value argument as clang does, to match other units' full names. */
static void append_value(struct writer *writer, struct die *argument, struct text *name)
{
	static const struct {
		const char *type, *suffix;
	} literals[] = { { "int", "" },		{ "unsigned int", "U" },
			 { "long", "L" },	{ "unsigned long", "UL" },
			 { "long long", "LL" }, { "unsigned long long", "ULL" } };
	uint64_t value = die_number_or(argument, DW_AT_const_value, 0);
	AUTO_TEXT type = { 0 };
	append_type_of(writer, argument, &type);
	if (strcmp(text_string(&type), "bool") == 0)
		return text_append(name, value ? "true" : "false");
	for (size_t i = 0; i < ARRAY_SIZE(literals); i++)
		if (strcmp(text_string(&type), literals[i].type) == 0)
			return text_append_format(name,
						  *literals[i].suffix == 'U' ? "%" PRIu64 "%s"
									     : "%" PRId64 "%s",
						  value, literals[i].suffix);
	text_append_format(name, "(%s)%" PRId64, text_string(&type), (int64_t)value);
}

static void append_arguments(struct writer *writer, struct die *parent, struct text *name)
{
	die_for_each_child(child, parent) {
		int tag = die_tag(child);
		if (tag == DW_TAG_GNU_template_parameter_pack && die_is_record(parent))
			append_arguments(writer, child, name);
		if (tag != DW_TAG_template_type_parameter &&
		    tag != DW_TAG_template_value_parameter &&
		    tag != DW_TAG_GNU_template_template_param)
			continue;
		text_append(name, text_ends_with(text_string(name), "<") ? "" : ", ");
		Dwarf_Attribute found;
		if (tag == DW_TAG_template_type_parameter)
			append_type_of(writer, child, name);
		else if (tag == DW_TAG_template_value_parameter)
			append_value(writer, child, name);
		else
			text_append(name, dwarf_formstring(die_attribute(
						  child, DW_AT_GNU_template_name, &found))
						  ?: "");
	}
}

static void append_own_name(struct writer *writer, struct die *die, struct text *name)
{
	bool is_namespace = die_tag(die) == DW_TAG_namespace;
	text_append(name, die_name(die) ?: is_namespace ? "(anonymous namespace)" : "(anonymous)");
	if (die_has_simple_name(die)) {
		text_append(name, "<");
		append_arguments(writer, die, name);
		text_append(name, text_ends_with(text_string(name), ">") ? " >" : ">");
	}
}

static void append_scoped(struct writer *writer, struct die *die, struct text *name, unsigned depth)
{
	struct die parent;
	if (depth < DIE_MAX_DEPTH && debug_reader_parent(writer->reader, die, &parent)) {
		append_scoped(writer, &parent, name, depth + 1);
		text_append(name, "::");
	}
	append_own_name(writer, die, name);
}

void type_name_own(struct debug_reader *reader, struct die *die, struct text *name)
{
	struct writer writer = { reader, LANGUAGE_CXX, MAX_DIES_IN_DECLARATOR };
	append_own_name(&writer, die, name);
}

void type_name_scoped(struct debug_reader *reader, struct die *die, struct text *name)
{
	struct writer writer = { reader, LANGUAGE_CXX, MAX_DIES_IN_DECLARATOR };
	append_scoped(&writer, die, name, 0);
}

static uint64_t scoped_key(struct writer *writer, struct die *die, unsigned depth)
{
	struct die parent;
	uint64_t outer_key = 0;
	if (depth < DIE_MAX_DEPTH && debug_reader_parent(writer->reader, die, &parent))
		outer_key = scoped_key(writer, &parent, depth + 1);
	AUTO_TEXT name = { 0 };
	append_own_name(writer, die, &name);
	return unit_scoped_key(outer_key, text_string(&name));
}

uint64_t type_name_key(struct debug_reader *reader, struct die *die)
{
	struct writer writer = { reader, LANGUAGE_CXX, MAX_DIES_IN_DECLARATOR };
	return scoped_key(&writer, die, 0);
}

static const char *keyword_of(struct die *die)
{
	switch (die_tag(die)) {
	case DW_TAG_structure_type:
	case DW_TAG_class_type:
		return "struct";
	case DW_TAG_union_type:
		return "union";
	case DW_TAG_enumeration_type:
		return "enum";
	default:
		return NULL;
	}
}

static void append_type_name(struct writer *writer, struct die *die, struct text *name)
{
	if (die_is_go(die))
		return text_append(name, die_name(die) ?: "(anonymous)");
	if (writer->language != LANGUAGE_C && die_tag(die) != DW_TAG_base_type)
		return append_scoped(writer, die, name, 0);
	if (die_tag(die) == DW_TAG_string_type)
		return text_append(name, "character");
	if (die_has(die, DW_AT_data_location))
		return text_append(name, "array descriptor");
	const char *keyword = keyword_of(die);
	if (keyword) {
		text_append(name, keyword);
		text_append(name, " ");
	}
	text_append(name, die_name(die) ?: "(anonymous)");
}

void type_name_full(struct debug_reader *reader, struct die *die, enum language language,
		    struct text *name)
{
	struct writer writer = { reader, language, MAX_DIES_IN_DECLARATOR };
	append_type_name(&writer, die, name);
}

static void write_type(struct writer *writer, struct die *type, struct declarator *out);

static void write_type_of(struct writer *writer, struct die *owner, struct declarator *out)
{
	struct die type;
	write_type(writer, die_type(owner, &type) ? &type : NULL, out);
}

static void write_anonymous_enum(struct writer *writer, struct die *type, struct text *out)
{
	text_append(out, "enum");
	uint64_t size = die_number_or(type, DW_AT_byte_size, sizeof(int));
	if (writer->language == LANGUAGE_CXX && size != sizeof(int) && die_has(type, DW_AT_type)) {
		CLEANUP(declarator_deinit) struct declarator underlying = { 0 };
		write_type_of(writer, type, &underlying);
		text_append_format(out, " : %s", text_string(&underlying.prefix));
	} else if (size < sizeof(int)) {
		text_append(out, " __attribute__((packed))");
	}
	const char *separator = " { ";
	int64_t expected = 0;
	die_for_each_child(child, type) {
		int64_t value = (int64_t)die_number_or(child, DW_AT_const_value, 0);
		text_append_format(out, "%s%s", separator, die_name(child) ?: "");
		if (value != expected)
			text_append_format(out, " = %" PRId64, value);
		expected = (int64_t)((uint64_t)value + 1);
		separator = ", ";
	}
	text_append(out, *separator == ',' ? " }" : "");
}

static void write_pointer(struct writer *writer, struct die *type, const char *mark,
			  struct declarator *out)
{
	write_type_of(writer, type, out);
	declarator_add_pointer(out, mark);
}

static void write_member_pointer(struct writer *writer, struct die *type, struct declarator *out)
{
	AUTO_TEXT mark = { 0 };
	struct die class;
	if (die_reference(type, DW_AT_containing_type, &class))
		append_scoped(writer, &class, &mark, 0);
	text_append(&mark, "::*");
	write_pointer(writer, type, text_string(&mark), out);
}

static void write_qualifier(struct writer *writer, struct die *type, const char *qualifier,
			    struct declarator *out)
{
	write_type_of(writer, type, out);
	declarator_add_qualifier(out, qualifier);
}

static void write_array(struct writer *writer, struct die *type, struct declarator *out)
{
	write_type_of(writer, type, out);
	Dwarf_Word size;
	if (die_has(type, DW_AT_GNU_vector) && dwarf_aggregate_size(DIE_HANDLE(type), &size) == 0) {
		text_append_format(&out->prefix, " __attribute__((vector_size(%" PRIu64 ")))",
				   size);
		return;
	}
	AUTO_TEXT bounds = { 0 };
	die_for_each_child(child, type) {
		if (die_has(child, DW_AT_count) || die_has(child, DW_AT_upper_bound))
			text_append_format(&bounds, "[%" PRIu64 "]", subrange_length(child));
		else
			text_append(&bounds, "[]");
	}
	declarator_add_suffix(out, text_string(&bounds));
}

static void write_function(struct writer *writer, struct die *type, struct declarator *out)
{
	write_type_of(writer, type, out);
	AUTO_TEXT list = { 0 };
	bool is_prototyped = writer->language != LANGUAGE_C || die_has(type, DW_AT_prototyped);
	die_for_each_child(child, type) {
		if (die_has(child, DW_AT_artificial) || !is_prototyped || !writer->dies_left)
			continue;
		CLEANUP(declarator_deinit) struct declarator parameter = { 0 };
		if (die_tag(child) == DW_TAG_formal_parameter)
			write_type_of(writer, child, &parameter);
		else
			text_append(&parameter.prefix, "...");
		text_append(&list, list.length ? ", " : "(");
		text_append(&list, text_string(&parameter.prefix));
		text_append(&list, text_string(&parameter.suffix));
	}
	if (!list.length)
		text_append(&list, writer->language == LANGUAGE_C && is_prototyped ? "(void" : "(");
	text_append(&list, ")");
	declarator_add_suffix(out, text_string(&list));
}

/* The names that compilers give complex types are not valid source. */
static const char *complex_name(struct die *type)
{
	uint64_t part = die_number_or(type, DW_AT_byte_size, 0) / 2;
	return part == sizeof(float)	? "float _Complex"
	       : part == sizeof(double) ? "double _Complex"
					: "long double _Complex";
}

static void write_named(struct writer *writer, struct die *type, struct declarator *out)
{
	if (die_number_or(type, DW_AT_encoding, 0) == DW_ATE_complex_float) {
		text_append(&out->prefix, complex_name(type));
	} else if (die_name(type) || !keyword_of(type)) {
		append_type_name(writer, type, &out->prefix);
	} else if (die_is_record(type)) {
		text_append(&out->prefix, keyword_of(type));
		out->is_declared_inline = true;
	} else {
		write_anonymous_enum(writer, type, &out->prefix);
	}
}

static void write_type(struct writer *writer, struct die *type, struct declarator *out)
{
	if (!type || !writer->dies_left) {
		text_append(&out->prefix, type ? "..." : "void");
		return;
	}
	writer->dies_left--;
	/* Go names every type as its source does. */
	if (die_is_go(type))
		return append_type_name(writer, type, &out->prefix);
	switch (die_tag(type)) {
	case DW_TAG_pointer_type:
		if (writer->language == LANGUAGE_RUST && die_name(type))
			return text_append(&out->prefix, die_name(type));
		return write_pointer(writer, type, "*", out);
	case DW_TAG_reference_type:
		return write_pointer(writer, type, "&", out);
	case DW_TAG_rvalue_reference_type:
		return write_pointer(writer, type, "&&", out);
	case DW_TAG_ptr_to_member_type:
		return write_member_pointer(writer, type, out);
	case DW_TAG_const_type:
		return write_qualifier(writer, type, "const", out);
	case DW_TAG_volatile_type:
		return write_qualifier(writer, type, "volatile", out);
	case DW_TAG_restrict_type:
		return write_qualifier(writer, type, "__restrict", out);
	case DW_TAG_atomic_type:
		return write_qualifier(writer, type, "_Atomic", out);
	case DW_TAG_array_type:
		if (die_has(type, DW_AT_data_location))
			return write_named(writer, type, out);
		return write_array(writer, type, out);
	case DW_TAG_subroutine_type:
		return write_function(writer, type, out);
	default:
		return write_named(writer, type, out);
	}
}

void type_name_declarator(struct declarator *declarator, struct debug_reader *reader,
			  struct die *type, enum language language)
{
	*declarator = (struct declarator){ 0 };
	struct writer writer = { reader, language, MAX_DIES_IN_DECLARATOR };
	write_type(&writer, type, declarator);
}
