/* Small conveniences for reading DIEs. */
#pragma once

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdbool.h>
#include <stdint.h>

#include "model/types.h"

/* How far any chain of references or nesting of DIEs is followed, since a file may hold cycles. */
enum { DIE_MAX_DEPTH = 64 };

#define die_for_each_child(child, parent)                                                    \
	for (Dwarf_Die child##_die, *(child) = die_first_child(parent, &child##_die); child; \
	     (child) = dwarf_siblingof(child, child) == 0 ? (child) : NULL)

static inline Dwarf_Die *die_first_child(Dwarf_Die *parent, Dwarf_Die *child)
{
	return dwarf_child(parent, child) == 0 ? child : NULL;
}

/* These read the DIE's own attributes. */
bool die_number(Dwarf_Die *die, unsigned attribute, uint64_t *number);
uint64_t die_number_or(Dwarf_Die *die, unsigned attribute, uint64_t otherwise);
bool die_reference(Dwarf_Die *die, unsigned attribute, Dwarf_Die *target);

/* These also look in the DIE's abstract origin and declaration. */
bool die_type(Dwarf_Die *die, Dwarf_Die *type);
const char *die_symbol_name(Dwarf_Die *die);

/* Replaces the stub of a type that is in a type unit by that type. */
void die_follow_signature(Dwarf_Die *die);
bool die_is_record(Dwarf_Die *die);
/* A unit that does not say, as a dwz partial unit may not, gives `otherwise`. */
enum language die_language(Dwarf_Die *die, enum language otherwise);
