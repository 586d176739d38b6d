#include "dwarf/reader.h"

enum {
	/* A reader keeps what it has read of this many units, so that memory stays bounded. */
	KEPT_UNITS = 256,
	/*
	 * The units whose scopes are kept for their classes' sake, split among all the readers. A
	 * large one takes a few hundred kilobytes.
	 */
	KEPT_LENDING_UNITS = 128,
};

static void forget_indexes(struct debug_reader *reader)
{
	vector_for_each(index, &reader->all_indexes)
		unit_index_destroy(*index);
	vector_deinit(&reader->all_indexes);
	map_deinit(&reader->indexes);
	map_clear(&reader->types);
	map_clear(&reader->type_hashes);
	type_provider_forget_types(&reader->provider);
	reader->unit = NULL;
}

void debug_reader_forget_units(struct debug_reader *reader)
{
	forget_indexes(reader);
	scopes_deinit(&reader->scopes);
	die_store_deinit(&reader->dies);
}

/* The same few units define most C++ classes, so what is known of their scopes stays. */
static void leave_self_contained_unit(struct debug_reader *reader)
{
	if (reader->scopes.lists.count &&
	    reader->dies.units.count * *reader->reader_count < KEPT_LENDING_UNITS)
		forget_indexes(reader);
	else
		debug_reader_forget_units(reader);
}

void debug_reader_deinit(struct debug_reader *reader)
{
	debug_reader_forget_units(reader);
	map_deinit(&reader->types);
	map_deinit(&reader->type_hashes);
	map_deinit(&reader->go_types.dies);
	vector_deinit(&reader->lines.rows);
	type_provider_deinit(&reader->provider);
}

uint64_t debug_unit_key(struct type_provider *provider, uint64_t address)
{
	const struct debug_reader *reader = debug_reader_of(provider);
	return reader->dwarf ? unit_map_find(reader->units, reader->dwarf, address) : 0;
}

void debug_list_unit_code(struct type_provider *provider, code_range_vector *ranges)
{
	vector_for_each(function, &debug_reader_of(provider)->unit->functions)
		vector_push(ranges, (struct code_range){ function->start, function->end });
}

/* An index that has too little detail is replaced, but lasts as long as the others. */
static struct unit_index *index_of(struct debug_reader *reader, const struct die *die,
				   enum unit_detail detail)
{
	struct unit_index *index = map_get_pointer(&reader->indexes, (uintptr_t)die->unit);
	struct die unit;
	if ((index && index->detail >= detail) || !die->unit ||
	    !die_from_handle(die->unit->store, &die->unit->root, &unit))
		return index;
	index = unit_index_create(reader->binary, &unit, detail);
	map_put_pointer(&reader->indexes, (uintptr_t)die->unit, index);
	vector_push(&reader->all_indexes, index);
	return index;
}

struct unit_index *debug_reader_unit_of(struct debug_reader *reader, struct die *die)
{
	return index_of(reader, die, UNIT_TYPES);
}

/* For a skeleton, `root` is that of the unit in the .dwo file. */
static bool open_unit(struct die_store *store, Dwarf_Die *unit, struct die *root)
{
	uint8_t kind;
	Dwarf_Die split;
	return dwarf_cu_info(unit->cu, NULL, &kind, NULL, &split, NULL, NULL, NULL) == 0 &&
	       die_from_handle(store, kind == DW_UT_skeleton ? &split : unit, root);
}

static struct unit_index *unit_at_offset(struct debug_reader *reader, Dwarf_Off offset)
{
	Dwarf_Die unit;
	struct die root;
	if (!offset || !dwarf_offdie(reader->dwarf, offset, &unit) ||
	    !open_unit(&reader->dies, &unit, &root))
		return NULL;
	return index_of(reader, &root, UNIT_EVERYTHING);
}

struct unit_index *debug_reader_unit_at(struct debug_reader *reader, uint64_t address)
{
	return unit_at_offset(reader, debug_unit_key(&reader->provider, address));
}

struct unit_index *debug_reader_enter(struct debug_reader *reader, uint64_t address)
{
	Dwarf_Off offset = debug_unit_key(&reader->provider, address);
	const struct unit_index *current = reader->unit;
	if (offset && current && current->key != offset) {
		if (current->is_self_contained)
			leave_self_contained_unit(reader);
		else if (reader->all_indexes.count >= KEPT_UNITS)
			debug_reader_forget_units(reader);
	}
	struct unit_index *unit = unit_at_offset(reader, offset);
	if (unit) {
		unit->key = offset;
		reader->unit = unit;
	}
	return unit;
}

struct unit_index *debug_reader_unit_starting_at(struct debug_reader *reader, uint64_t address,
						 size_t number)
{
	return unit_at_offset(reader,
			      unit_map_starting_at(reader->units, reader->dwarf, address, number));
}

bool debug_reader_function_die(struct debug_reader *reader, uint64_t address, struct die *die)
{
	const struct unit_index *unit = debug_reader_enter(reader, address);
	return unit && unit_index_function_at(unit, address, die);
}

bool debug_reader_parent(struct debug_reader *reader, struct die *die, struct die *parent)
{
	/* A definition outside its scope, as in a type unit, points to a declaration inside. */
	struct die declaration;
	if (die_reference(die, DW_AT_specification, &declaration))
		die = &declaration;
	if (!scopes_parent(&reader->scopes, die, parent))
		return false;
	die_follow_signature(parent);
	return true;
}
