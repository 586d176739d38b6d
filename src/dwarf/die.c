#include "dwarf/die.h"

#include <limits.h>
#include <string.h>

#include "base/leb128.h"

/* The longest real chain is a concrete DIE, its abstract origin, and that one's declaration. */
enum { MAX_ORIGINS = 16 };
/* Bytes to prefetch: a walk skips subtrees, which defeats the hardware prefetcher. */
enum { READ_AHEAD = 1024 };

static const struct die_shape *find_shape(struct die_unit *unit, const uint8_t *at)
{
	uint64_t code;
	if (!leb128_read(at, unit->end, &code) || !code)
		return NULL;
	const struct die_shape *known = code < SHORT_CODES ? unit->first_shapes[code]
							   : map_get_pointer(&unit->shapes, code);
	return known ?: die_unit_add_shape(unit, at, code);
}

/* False at the end of a list of children, and for damage. */
static inline bool read_die(struct die_unit *unit, const uint8_t *at, struct die *die)
{
	if (!at || at >= unit->end)
		return false;
	const struct die_shape *shape =
		(*at < SHORT_CODES ? unit->first_shapes[*at] : NULL) ?: find_shape(unit, at);
	if (shape)
		*die = (struct die){ at, shape, unit };
	return shape;
}

bool die_from_handle(struct die_store *store, const Dwarf_Die *handle, struct die *die)
{
	struct die_unit *unit = handle->cu ? die_store_unit(store, handle->cu) : NULL;
	return unit && (const uint8_t *)handle->addr >= unit->start &&
	       read_die(unit, handle->addr, die);
}

/* The place that is `offset` bytes into a DIE's values, or null if that is outside the unit. */
static inline const uint8_t *values_at(const struct die *die, int offset)
{
	const uint8_t *at = die->at;
	while (*at++ >= 0x80)
		;
	return offset <= die->unit->end - at ? at + offset : NULL;
}

/* Where an attribute's value starts; for the one after the last, where the DIE ends. Or null. */
static inline const uint8_t *value_of(const struct die *die,
				      const struct shape_attribute *attribute)
{
	const struct shape_attribute *next =
		MIN(attribute, &die->shape->attributes[die->shape->fixed_count]);
	const uint8_t *at = values_at(die, next->offset), *end = die->unit->end;
	for (; at && next < attribute; next++) {
		if (next->size == SIZE_VARIES)
			at = die_unit_skip_value(die->unit, at, next->form);
		else
			at = next->size <= end - at ? at + next->size : NULL;
	}
	return at;
}

static inline const uint8_t *end_of(const struct die *die)
{
	const struct die_shape *shape = die->shape;
	return shape->size != SIZE_VARIES ? values_at(die, shape->size)
					  : value_of(die, &shape->attributes[shape->count]);
}

static Dwarf_Attribute *describe(const struct die *die, const struct shape_attribute *attribute,
				 Dwarf_Attribute *found)
{
	if (attribute->form == DW_FORM_indirect || attribute->form == DW_FORM_implicit_const)
		return dwarf_attr(DIE_HANDLE(die), attribute->code, found);
	const uint8_t *value = value_of(die, attribute);
	if (!value || !value_of(die, attribute + 1))
		return NULL;
	*found = (Dwarf_Attribute){ attribute->code, attribute->form, (uint8_t *)value,
				    die->unit->root.cu };
	return found;
}

Dwarf_Attribute *die_attribute(const struct die *die, unsigned code, Dwarf_Attribute *found)
{
	const struct shape_attribute *attribute = die_find(die, code);
	return attribute ? describe(die, attribute, found) : NULL;
}

bool die_raw_value(const struct die *die, const struct shape_attribute *attribute, uint64_t *value)
{
	const uint8_t *at = value_of(die, attribute);
	if (!at || attribute->size <= 0 || attribute->size > (int)sizeof(*value) ||
	    die->unit->end - at < (ptrdiff_t)sizeof(*value))
		return false;
	memcpy(value, at, sizeof(*value));
	*value &= UINT64_MAX >> (64 - CHAR_BIT * attribute->size);
	return true;
}

bool die_number(const struct die *die, unsigned code, uint64_t *number)
{
	const struct shape_attribute *attribute = die_find(die, code);
	if (!attribute)
		return false;
	if (attribute->form == DW_FORM_implicit_const) {
		*number = (uint64_t)attribute->constant;
		return true;
	}
	bool is_plain = attribute->form == DW_FORM_data1 || attribute->form == DW_FORM_data2;
	if (is_plain && die_raw_value(die, attribute, number))
		return true;
	Dwarf_Attribute found;
	return dwarf_formudata(describe(die, attribute, &found), number) == 0;
}

static inline const uint8_t *follow_ref4(const struct die_unit *unit, const uint8_t *value)
{
	uint32_t offset;
	if (!value || unit->end - value < (ptrdiff_t)sizeof(offset))
		return NULL;
	memcpy(&offset, value, sizeof(offset));
	return offset < unit->end - unit->start ? unit->start + offset : NULL;
}

/* Nearly every reference is four bytes, counted from the start of the unit. Null for any other. */
static inline const uint8_t *near_target(const struct die *die,
					 const struct shape_attribute *attribute)
{
	return attribute->form == DW_FORM_ref4 ? follow_ref4(die->unit, value_of(die, attribute))
					       : NULL;
}

bool die_reference(const struct die *die, unsigned code, struct die *target)
{
	const struct shape_attribute *attribute = die_find(die, code);
	if (!attribute)
		return false;
	const uint8_t *at = near_target(die, attribute);
	if (at)
		return read_die(die->unit, at, target);
	Dwarf_Attribute found;
	Dwarf_Die handle;
	return dwarf_formref_die(describe(die, attribute, &found), &handle) &&
	       die_from_handle(die->unit->store, &handle, target);
}

struct die *die_first_child(const struct die *parent, struct die *child)
{
	return parent->shape && parent->shape->has_children &&
			       read_die(parent->unit, end_of(parent), child)
		       ? child
		       : NULL;
}

/* Where a DIE says that its children end, or null. */
static inline const uint8_t *stated_sibling(const struct die *die)
{
	if (die->shape->sibling_offset != SIZE_VARIES)
		return follow_ref4(die->unit, values_at(die, die->shape->sibling_offset));
	const struct shape_attribute *sibling = die_find(die, DW_AT_sibling);
	return sibling ? near_target(die, sibling) : NULL;
}

struct die *die_advance(struct die *die)
{
	struct die_unit *unit = die->unit;
	size_t depth = 0;
	for (;;) {
		const uint8_t *next = die->shape->has_children ? stated_sibling(die) : NULL;
		if (!next || next <= die->at) {
			next = end_of(die);
			depth += die->shape->has_children;
		}
		for (; depth && next && next < unit->end && !*next; next++)
			depth--;
		if (!read_die(unit, next, die))
			return NULL;
		__builtin_prefetch(next + MIN(unit->end - next, READ_AHEAD));
		if (!depth)
			return die;
	}
}

/* Finds the attribute's owner among the DIE, its abstract origin and its declaration. */
static inline bool find_holder(const struct die *die, unsigned code, struct die *holder)
{
	*holder = *die;
	for (unsigned depth = 0; !die_has(holder, code); depth++) {
		unsigned link = die_has(holder, DW_AT_abstract_origin) ? DW_AT_abstract_origin
								       : DW_AT_specification;
		if (depth == MAX_ORIGINS || !die_has(holder, link) ||
		    !die_reference(holder, link, holder))
			return false;
	}
	return true;
}

bool die_inherits(const struct die *die, unsigned code)
{
	struct die holder;
	return find_holder(die, code, &holder);
}

void die_follow_signature(struct die *die)
{
	if (die_has(die, DW_AT_signature))
		die_reference(die, DW_AT_signature, die);
}

bool die_type(const struct die *die, struct die *type)
{
	struct die holder;
	if (!find_holder(die, DW_AT_type, &holder) || !die_reference(&holder, DW_AT_type, type))
		return false;
	die_follow_signature(type);
	return true;
}

static inline const char *inherited_text(const struct die *die, unsigned code)
{
	struct die holder;
	if (!find_holder(die, code, &holder))
		return NULL;
	const struct shape_attribute *attribute = die_find(&holder, code);
	struct die_unit *unit = holder.unit;
	uint64_t offset;
	bool is_offset =
		attribute->form == DW_FORM_strp && die_raw_value(&holder, attribute, &offset);
	if (is_offset && offset < unit->strings_checked)
		return unit->strings + offset;
	Dwarf_Attribute found;
	const char *text = dwarf_formstring(describe(&holder, attribute, &found));
	if (is_offset && text) {
		unit->strings = text - offset;
		unit->strings_checked = offset + 1;
	}
	return text;
}

const char *die_name(const struct die *die)
{
	return inherited_text(die, DW_AT_name);
}

const char *die_symbol_name(const struct die *die)
{
	return inherited_text(die, DW_AT_linkage_name) ?: inherited_text(die, DW_AT_MIPS_linkage_name) ?: die_name(die);
}

bool die_is_record(const struct die *die)
{
	int tag = die_tag(die);
	return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

/* clang lists a template's arguments before its other children. */
bool die_has_simple_name(const struct die *die)
{
	struct die first;
	if (!die_is_record(die) || !die_first_child(die, &first))
		return false;
	int tag = die_tag(&first);
	return (tag == DW_TAG_template_type_parameter || tag == DW_TAG_template_value_parameter ||
		tag == DW_TAG_GNU_template_template_param ||
		tag == DW_TAG_GNU_template_parameter_pack) &&
	       die_language(die, LANGUAGE_CXX) == LANGUAGE_CXX &&
	       !strchr(die_name(die) ?: "<", '<');
}

/* Assemblers use MIPS's language code on every processor. */
bool die_is_assembly(const struct die *die)
{
	return die->unit && die->unit->language == DW_LANG_Mips_Assembler;
}

bool die_is_fortran(const struct die *die)
{
	enum { FORTRAN_18 = 0x2d, FORTRAN_23 = 0x41 };
	switch (die->unit ? die->unit->language : -1) {
	case DW_LANG_Fortran77:
	case DW_LANG_Fortran90:
	case DW_LANG_Fortran95:
	case DW_LANG_Fortran03:
	case DW_LANG_Fortran08:
	case FORTRAN_18:
	case FORTRAN_23:
		return true;
	default:
		return false;
	}
}

enum language die_language(const struct die *die, enum language otherwise)
{
	return die->unit && die->unit->language != -1 ? language_of_code(die->unit->language)
						      : otherwise;
}

enum language language_of_code(int code)
{
	enum { CXX_17 = 0x2a, CXX_20 = 0x2b, CXX_23 = 0x3a };
	switch (code) {
	case DW_LANG_C_plus_plus:
	case DW_LANG_C_plus_plus_03:
	case DW_LANG_C_plus_plus_11:
	case DW_LANG_C_plus_plus_14:
	case CXX_17:
	case CXX_20:
	case CXX_23:
		return LANGUAGE_CXX;
	case DW_LANG_Rust:
		return LANGUAGE_RUST;
	case DW_LANG_Go:
		return LANGUAGE_GO;
	default:
		return LANGUAGE_C;
	}
}
