/*
 * Where the attributes of each kind of DIE lie. libdw works that out again for every question,
 * which took a third of a cold run; here it is done once for each abbreviation of a unit.
 */
#pragma once

#include <elfutils/libdw.h>
#include <stdbool.h>

#include "base/arena.h"
#include "base/map.h"

enum { SIZE_VARIES = -1 };
/* Compilers give the codes of one byte to the commonest kinds. */
enum { SHORT_CODES = 0x80 };
/* The attributes of DWARF 4 have codes below this, and they are those that walks ask for. */
enum { COMMON_ATTRIBUTES = 0x70 };

struct shape_attribute {
	uint16_t code, form;
	uint16_t offset; /* among the DIE's values; valid up to the shape's `fixed_count` */
	int16_t size;
	int64_t constant; /* of DW_FORM_implicit_const */
};

struct die_shape {
	int tag;
	bool has_children;
	/* These two lead from most DIEs to the next with no look at the attributes. */
	int16_t size;		/* of the values, or SIZE_VARIES */
	int16_t sibling_offset; /* of a four-byte DW_AT_sibling at a fixed place, or SIZE_VARIES */
	uint16_t count, fixed_count; /* the attributes; those before any whose size varies */
	const struct shape_attribute *attributes; /* with one more at the end, for its offset */
	uint8_t places[COMMON_ATTRIBUTES];	  /* in `attributes`, from 1, by code */
	Dwarf_Abbrev *abbreviation;
};

/* The units that one thread has met. A zeroed store is empty. */
struct die_store {
	struct arena arena;
	struct map units; /* by Dwarf_CU */
};

struct die_unit {
	struct die_store *store;
	Dwarf_Die root;
	const Dwarf *file;
	const uint8_t *start, *end;
	const struct die_shape *first_shapes[SHORT_CODES]; /* by abbreviation code */
	struct map shapes;				   /* of the other codes */
	int language;					   /* as dwarf_srclang() gives it */
	Dwarf_Addr base_address;			   /* of its location lists */
	/* Its string section. An offset below one that libdw has accepted needs no check. */
	const char *strings;
	uint64_t strings_checked;
	Dwarf_Half version;
	uint8_t address_size, offset_size, reference_size;
};

void die_store_deinit(struct die_store *store);
/* Null if the unit is damaged. */
struct die_unit *die_store_unit(struct die_store *store, Dwarf_CU *handle);
/* Learns the shape of the DIE at this place, which has that abbreviation code; null if damaged. */
const struct die_shape *die_unit_add_shape(struct die_unit *unit, const uint8_t *at, uint64_t code);

/* Gives the address after the value, or null if that is not inside the unit. */
const uint8_t *die_unit_skip_value(const struct die_unit *unit, const uint8_t *at, uint64_t form);
