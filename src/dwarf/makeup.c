#include "types/makeup.h"

#include <string.h>

#include "dwarf/reader.h"

/* A walk visits no more types than this, since each level of nesting can multiply the work. */
enum { MAX_VISITS = 512 };

struct walk {
	struct makeup *makeup;
	unsigned visits;
};

static void add_scalar(struct makeup *makeup, struct scalar scalar, uint64_t alignment)
{
	if (makeup->count == MAX_SCALARS || !scalar.size || !alignment) {
		makeup->is_in_doubt = true;
		return;
	}
	makeup->scalars[makeup->count++] = scalar;
	makeup->alignment = MAX(makeup->alignment, alignment);
	makeup->is_misaligned |= scalar.offset % alignment != 0;
}

static void add_number(struct makeup *makeup, struct source_type *type, uint64_t offset)
{
	enum { WORD = 8, COMPLEX_INTEGER = DW_ATE_lo_user };
	const struct die *die = &type->unaliased->die;
	const char *name = type->unaliased->name ?: "";
	uint64_t encoding = die_number_or(die, DW_AT_encoding, 0);
	unsigned parts = encoding == DW_ATE_complex_float || encoding == COMPLEX_INTEGER ? 2 : 1;
	struct scalar scalar = { offset, type->size / parts, SCALAR_INTEGER };
	if (type->kind == SOURCE_FLOAT || encoding == DW_ATE_decimal_float)
		scalar.kind = scalar.size > WORD && !strstr(name, "128") ? SCALAR_LONG_DOUBLE
									 : SCALAR_FLOAT;
	/* A pointer to a method is two words, and a wide _BitInt is passed in many ways. */
	uint64_t alignment = die_tag(die) == DW_TAG_ptr_to_member_type ? WORD : scalar.size;
	makeup->is_in_doubt |= scalar.size > WORD && strstr(name, "_BitInt");
	for (; parts--; scalar.offset += scalar.size)
		add_scalar(makeup, scalar, alignment);
}

static void add_type(struct walk *walk, struct source_type *type, uint64_t offset);

static void add_array(struct walk *walk, struct source_type *type, uint64_t offset)
{
	enum { SMALLEST_VECTOR = 8 };
	struct makeup *makeup = walk->makeup;
	struct source_type *element = source_type_target(type);
	if (die_has(&type->die, DW_AT_GNU_vector)) {
		makeup->is_in_doubt |= type->size < SMALLEST_VECTOR || type->size == element->size;
		add_scalar(makeup, (struct scalar){ offset, type->size, SCALAR_VECTOR },
			   type->size);
		return;
	}
	/* GCC ignores a flexible array, and checks the alignment of the first element alone. */
	makeup->is_in_doubt |= !type->size;
	add_type(walk, element, offset);
	bool was_misaligned = makeup->is_misaligned;
	for (uint64_t at = element->size; at < type->size && !makeup->is_in_doubt;
	     at += element->size)
		add_type(walk, element, offset + at);
	makeup->is_in_doubt |= makeup->is_misaligned != was_misaligned;
}

static void add_record(struct walk *walk, struct source_type *type, uint64_t offset)
{
	struct makeup *makeup = walk->makeup;
	uint64_t alignment = die_number_or(&type->unaliased->die, DW_AT_alignment, 1);
	makeup->alignment = MAX(makeup->alignment, alignment);
	uint32_t count;
	struct source_field *fields = source_type_fields(type, &count);
	for (struct source_field *field = fields; field < fields + count; field++) {
		struct source_type *member = source_field_type(type, field);
		uint32_t before = makeup->count;
		alignment = field->bit_size ? member->size
					    : die_number_or(&field->die, DW_AT_alignment, 1);
		makeup->alignment = MAX(makeup->alignment, alignment);
		if (field->bit_size)
			add_scalar(makeup,
				   (struct scalar){ offset + field->offset,
						    source_field_size(type, field),
						    SCALAR_INTEGER },
				   1);
		else
			add_type(walk, member, offset + field->offset);
		makeup->has_empty_member |= makeup->count == before && field->role != MEMBER_BASE;
	}
}

static void add_type(struct walk *walk, struct source_type *type, uint64_t offset)
{
	if (++walk->visits > MAX_VISITS || type->is_incomplete)
		walk->makeup->is_in_doubt = true;
	else if (source_type_is_record(type))
		add_record(walk, type, offset);
	else if (type->kind == SOURCE_ARRAY)
		add_array(walk, type, offset);
	else
		add_number(walk->makeup, type, offset);
}

void makeup_of(struct source_type *type, struct makeup *makeup)
{
	*makeup = (struct makeup){ .alignment = 1 };
	add_type(&(struct walk){ makeup, 0 }, type, 0);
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
		source = source ?: source_type_of(class->reader, child);
	}
	if (!source || source->kind != SOURCE_POINTER ||
	    die_tag(&source->die) == DW_TAG_pointer_type)
		return false;
	copier->is_move = die_tag(&source->die) == DW_TAG_rvalue_reference_type;
	return source_type_equal(source_type_target(source), class);
}

static bool is_constructor(const struct source_type *class, const char *name)
{
	size_t length = strlen(name);
	return class->name && strncmp(class->name, name, length) == 0 &&
	       (!class->name[length] || class->name[length] == '<');
}

/* What a class's own declarations say. clang states the outcome, and GCC only the methods. */
static enum triviality triviality_of_methods(struct source_type *class, bool is_part)
{
	bool has_deleted_copy = false, has_defaulted_copy = false;
	enum triviality triviality = TRIVIAL;
	die_for_each_child(child, &class->die) {
		if (die_number_or(child, DW_AT_virtuality, DW_VIRTUALITY_none))
			return NON_TRIVIAL;
		const char *name = die_tag(child) == DW_TAG_subprogram ? die_name(child) : NULL;
		if (!name || die_has(child, DW_AT_artificial))
			continue;
		bool is_deleted = die_has(child, DW_AT_deleted);
		bool is_provided = !is_deleted && die_number_or(child, DW_AT_defaulted, 0) !=
							  DW_DEFAULTED_in_class;
		struct copier copier;
		if (*name == '~' && is_provided)
			return NON_TRIVIAL;
		/* A move assignment deletes the implicit copy constructor. */
		if (strcmp(name, "operator=") == 0 && find_copier(class, child, &copier))
			has_deleted_copy |= copier.is_move;
		if (!is_constructor(class, name) || !find_copier(class, child, &copier))
			continue;
		if (copier.has_more_parameters) /* DWARF does not say whether they have defaults */
			triviality = TRIVIALITY_UNKNOWN;
		else if (is_provided)
			return NON_TRIVIAL;
		else if (is_deleted)
			has_deleted_copy = true;
		else
			has_defaulted_copy = true;
	}
	if (!has_deleted_copy || has_defaulted_copy)
		return triviality;
	/* GCC does not always see that what holds such a class cannot be copied either. */
	return is_part ? TRIVIALITY_UNKNOWN : NON_TRIVIAL;
}

static enum triviality triviality_within(struct source_type *type, unsigned *visits)
{
	struct source_type *class = source_type_element(type)->unaliased;
	if (!source_type_is_record(class) || class->language != LANGUAGE_CXX)
		return TRIVIAL;
	uint64_t convention;
	if (die_number(&class->die, DW_AT_calling_convention, &convention))
		return convention == DW_CC_pass_by_reference ? NON_TRIVIAL : TRIVIAL;
	if (class->is_incomplete || ++*visits > MAX_VISITS)
		return TRIVIALITY_UNKNOWN;
	enum triviality triviality = triviality_of_methods(class, *visits > 1);
	uint32_t count;
	struct source_field *fields = source_type_fields(class, &count);
	for (uint32_t i = 0; i < count && triviality != NON_TRIVIAL; i++) {
		enum triviality part =
			triviality_within(source_field_type(class, &fields[i]), visits);
		triviality = MAX(triviality, part);
	}
	return triviality;
}

enum triviality triviality_of(struct source_type *type)
{
	return triviality_within(type, &(unsigned){ 0 });
}
