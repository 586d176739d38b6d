#include "dwarf/die_shape.h"

#include <dwarf.h>
#include <string.h>

#include "base/leb128.h"
#include "base/macros.h"

/* Real DIEs have up to about twenty attributes. */
enum { MAX_ATTRIBUTES = 128 };

void die_store_deinit(struct die_store *store)
{
	for (size_t i = 0; i < store->units.capacity; i++) {
		struct die_unit *unit = store->units.entries[i].pointer;
		if (unit)
			map_deinit(&unit->shapes);
	}
	map_deinit(&store->units);
	arena_deinit(&store->arena);
}

static uint64_t load(const uint8_t *bytes, size_t size)
{
	uint64_t value = 0;
	memcpy(&value, bytes, size);
	return value;
}

/* A header starts with the length of the rest. libdw says whether the section holds all of that. */
static bool find_extent(struct die_unit *unit)
{
	size_t lead = unit->offset_size == sizeof(uint64_t) ? sizeof(uint32_t) : 0;
	unit->start = (const uint8_t *)unit->root.addr - dwarf_cuoffset(&unit->root);
	uint64_t length = load(unit->start + lead, unit->offset_size);
	if (length > UINT64_C(1) << 40)
		return false;
	unit->end = unit->start + lead + unit->offset_size + length;
	Dwarf_Die last;
	return dwarf_die_addr_die(dwarf_cu_getdwarf(unit->root.cu), (void *)(unit->end - 1),
				  &last) &&
	       last.cu == unit->root.cu && (const uint8_t *)unit->root.addr < unit->end;
}

struct die_unit *die_store_unit(struct die_store *store, Dwarf_CU *handle)
{
	struct die_unit *known = map_get_pointer(&store->units, (uintptr_t)handle);
	if (known)
		return known;
	struct die_unit unit = { .store = store, .file = dwarf_cu_getdwarf(handle) };

	if (!dwarf_cu_die(handle, &unit.root, &unit.version, NULL, &unit.address_size,
			  &unit.offset_size, NULL, NULL) ||
	    !find_extent(&unit))
		return NULL;
	dwarf_lowpc(&unit.root, &unit.base_address);
	unit.reference_size = unit.version == 2 ? unit.address_size : unit.offset_size;
	unit.language = dwarf_srclang(&unit.root);
	known = arena_copy(&store->arena, &unit, 1, sizeof(unit));
	map_put_pointer(&store->units, (uintptr_t)handle, known);
	return known;
}

static int16_t size_of_form(const struct die_unit *unit, uint64_t form)
{
	switch (form) {
	case DW_FORM_flag_present:
	case DW_FORM_implicit_const:
		return 0;
	case DW_FORM_data1:
	case DW_FORM_ref1:
	case DW_FORM_flag:
		return 1;
	case DW_FORM_data2:
	case DW_FORM_ref2:
		return 2;
	case DW_FORM_data4:
	case DW_FORM_ref4:
	case DW_FORM_ref_sup4:
		return 4;
	case DW_FORM_data8:
	case DW_FORM_ref8:
	case DW_FORM_ref_sig8:
	case DW_FORM_ref_sup8:
		return 8;
	case DW_FORM_data16:
		return 16;
	case DW_FORM_strx1 ... DW_FORM_strx4:
		return (int16_t)(form - DW_FORM_strx1 + 1);
	case DW_FORM_addrx1 ... DW_FORM_addrx4:
		return (int16_t)(form - DW_FORM_addrx1 + 1);
	case DW_FORM_addr:
		return unit->address_size;
	case DW_FORM_ref_addr:
		return unit->reference_size;
	case DW_FORM_strp:
	case DW_FORM_line_strp:
	case DW_FORM_strp_sup:
	case DW_FORM_sec_offset:
	case DW_FORM_GNU_ref_alt:
	case DW_FORM_GNU_strp_alt:
		return unit->offset_size;
	default:
		return SIZE_VARIES;
	}
}

static const uint8_t *skip(const struct die_unit *unit, const uint8_t *at, uint64_t size)
{
	return at && size <= (uint64_t)(unit->end - at) ? at + size : NULL;
}

static const uint8_t *skip_block(const struct die_unit *unit, const uint8_t *at, size_t length_size)
{
	const uint8_t *bytes = skip(unit, at, length_size);
	return bytes ? skip(unit, bytes, load(at, length_size)) : NULL;
}

const uint8_t *die_unit_skip_value(const struct die_unit *unit, const uint8_t *at, uint64_t form)
{
	uint64_t number;
	if (form == DW_FORM_indirect && !(at = leb128_read(at, unit->end, &form)))
		return NULL;
	switch (form) {
	case DW_FORM_udata:
	case DW_FORM_sdata:
	case DW_FORM_ref_udata:
	case DW_FORM_strx:
	case DW_FORM_addrx:
	case DW_FORM_loclistx:
	case DW_FORM_rnglistx:
	case DW_FORM_GNU_addr_index:
	case DW_FORM_GNU_str_index:
		return leb128_read(at, unit->end, &number);
	case DW_FORM_exprloc:
	case DW_FORM_block:
		at = leb128_read(at, unit->end, &number);
		return skip(unit, at, number);
	case DW_FORM_block1:
		return skip_block(unit, at, sizeof(uint8_t));
	case DW_FORM_block2:
		return skip_block(unit, at, sizeof(uint16_t));
	case DW_FORM_block4:
		return skip_block(unit, at, sizeof(uint32_t));
	case DW_FORM_string:
		return skip(unit, memchr(at, '\0', (size_t)(unit->end - at)), 1);
	default: {
		int16_t size = size_of_form(unit, form);
		return size == SIZE_VARIES ? NULL : skip(unit, at, (uint64_t)size);
	}
	}
}

/*
 * Fills in `attributes` and the shape's counts. False if there are too many, or they are damaged.
 */
static bool read_attributes(const struct die_unit *unit, struct die_shape *shape,
			    struct shape_attribute attributes[MAX_ATTRIBUTES + 1])
{
	uint16_t offset = 0;
	unsigned code, form;
	Dwarf_Sword constant;
	while (!dwarf_getabbrevattr_data(shape->abbreviation, shape->count, &code, &form, &constant,
					 NULL)) {
		if (shape->count == MAX_ATTRIBUTES || code > UINT16_MAX || form > UINT16_MAX)
			return false;
		int16_t size = size_of_form(unit, form);
		attributes[shape->count] = (struct shape_attribute){ (uint16_t)code, (uint16_t)form,
								     offset, size, constant };
		if (code < COMMON_ATTRIBUTES && !shape->places[code])
			shape->places[code] = (uint8_t)(shape->count + 1);
		if (shape->fixed_count == shape->count++ && size != SIZE_VARIES) {
			shape->fixed_count++;
			offset = (uint16_t)(offset + size);
		}
	}
	attributes[shape->count] = (struct shape_attribute){ .offset = offset };
	shape->size = (int16_t)(shape->fixed_count == shape->count ? offset : SIZE_VARIES);
	uint8_t sibling = shape->places[DW_AT_sibling];
	bool is_fixed = sibling && sibling <= shape->fixed_count &&
			attributes[sibling - 1].form == DW_FORM_ref4;
	shape->sibling_offset = (int16_t)(is_fixed ? attributes[sibling - 1].offset : SIZE_VARIES);
	return true;
}

const struct die_shape *die_unit_add_shape(struct die_unit *unit, const uint8_t *at, uint64_t code)
{
	Dwarf_Die die = { .addr = (void *)at, .cu = unit->root.cu };
	struct die_shape shape = { .tag = dwarf_tag(&die) };
	shape.abbreviation = die.abbrev;
	struct shape_attribute attributes[MAX_ATTRIBUTES + 1];
	if (!shape.tag || !read_attributes(unit, &shape, attributes))
		return NULL;
	shape.has_children = dwarf_haschildren(&die) > 0;
	struct arena *arena = &unit->store->arena;
	struct die_shape *kept = arena_copy(arena, &shape, 1, sizeof(shape));
	kept->attributes = arena_copy(arena, attributes, shape.count + 1U, sizeof(*attributes));
	if (code < SHORT_CODES)
		unit->first_shapes[code] = kept;
	else
		map_put_pointer(&unit->shapes, code, kept);
	return kept;
}
