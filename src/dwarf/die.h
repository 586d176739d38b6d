/* Walking DIEs and finding their attributes. libdw decodes strings, ranges and locations. */
#pragma once

#include <dwarf.h>
#include <stdint.h>

#include "dwarf/die_shape.h"
#include "model/types.h"

/* How far any chain of references or nesting of DIEs is followed, since a file may hold cycles. */
enum { DIE_MAX_DEPTH = 64 };
/* Inlining nests scopes far deeper than anything else in DWARF. */
enum { DIE_MAX_SCOPE_DEPTH = 512 };

/* Go's own attributes. */
enum {
	DW_AT_go_kind = 0x2900,
	DW_AT_go_elem = 0x2902,
	DW_AT_go_embedded_field = 0x2903,
	DW_AT_go_runtime_type = 0x2904,
	DW_AT_go_closure_offset = 0x2907,
};

/* It lasts as long as its store. A zeroed one has no tag, attributes or children. */
struct die {
	const uint8_t *at;
	const struct die_shape *shape;
	struct die_unit *unit;
};

bool die_from_handle(struct die_store *store, const Dwarf_Die *handle, struct die *die);
/* For libdw. The DIE must not be zeroed. */
#define DIE_HANDLE(die)                            \
	(&(Dwarf_Die){ .addr = (void *)(die)->at,  \
		       .cu = (die)->unit->root.cu, \
		       .abbrev = (die)->shape->abbreviation })

#define die_for_each_child(child, parent)                                                     \
	for (struct die child##_die, *(child) = die_first_child(parent, &child##_die); child; \
	     (child) = die_advance(child))

/* These two give null if there is none. */
struct die *die_first_child(const struct die *parent, struct die *child);
/* Makes a DIE its own next sibling. */
struct die *die_advance(struct die *die);

static inline int die_tag(const struct die *die)
{
	return die->shape ? die->shape->tag : 0;
}

/* The attribute's place in the DIE's shape, or null. */
static inline const struct shape_attribute *die_find(const struct die *die, unsigned code)
{
	const struct die_shape *shape = die->shape;
	if (!shape)
		return NULL;
	if (code < COMMON_ATTRIBUTES)
		return shape->places[code] ? &shape->attributes[shape->places[code] - 1] : NULL;
	for (uint16_t i = 0; i < shape->count; i++)
		if (shape->attributes[i].code == code)
			return &shape->attributes[i];
	return NULL;
}

/* These read the DIE's own attributes. */
static inline bool die_has(const struct die *die, unsigned code)
{
	return code < COMMON_ATTRIBUTES ? die->shape && die->shape->places[code]
					: die_find(die, code) != NULL;
}

static inline bool die_has_code(const struct die *function)
{
	return die_has(function, DW_AT_low_pc) || die_has(function, DW_AT_ranges);
}

/* Gives `found`, or null. */
Dwarf_Attribute *die_attribute(const struct die *die, unsigned code, Dwarf_Attribute *found);
/* The bytes of an attribute of the DIE's shape, if it has a fixed size of at most 8. */
bool die_raw_value(const struct die *die, const struct shape_attribute *attribute, uint64_t *value);
bool die_number(const struct die *die, unsigned code, uint64_t *number);
bool die_reference(const struct die *die, unsigned code, struct die *target);

static inline uint64_t die_number_or(const struct die *die, unsigned code, uint64_t otherwise)
{
	uint64_t number;
	return die_has(die, code) && die_number(die, code, &number) ? number : otherwise;
}

/* 0 if there is none, or if it is no power of two. */
static inline uint32_t die_stated_alignment(const struct die *die)
{
	uint64_t alignment = die_number_or(die, DW_AT_alignment, 0);
	return alignment <= INT32_MAX && !(alignment & (alignment - 1)) ? (uint32_t)alignment : 0;
}

/* These also look in the DIE's abstract origin and declaration. */
bool die_inherits(const struct die *die, unsigned code);
bool die_type(const struct die *die, struct die *type);
const char *die_name(const struct die *die);
const char *die_symbol_name(const struct die *die);

/* Replaces the stub of a type that is in a type unit by that type. */
void die_follow_signature(struct die *die);
bool die_is_record(const struct die *die);
/* Whether it is a template's instance whose name lacks the arguments: -gsimple-template-names. */
bool die_has_simple_name(const struct die *die);
bool die_is_assembly(const struct die *die);
bool die_is_fortran(const struct die *die);

static inline bool die_is_go(const struct die *die)
{
	return die->unit && die->unit->language == DW_LANG_Go;
}

/* A unit that does not say, as a dwz partial unit may not, gives `otherwise`. */
enum language die_language(const struct die *die, enum language otherwise);
/* Of a DW_LANG_ constant. */
enum language language_of_code(int code);
