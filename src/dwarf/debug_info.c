#include "dwarf/debug_info.h"

#include <pthread.h>

#include "base/memory.h"
#include "dwarf/definitions.h"

struct unit_range {
	uint64_t start, end;
	Dwarf_Off unit; /* of its DIE; of the skeleton's, for split DWARF */
};

struct unit_ranges {
	VECTOR(struct unit_range) ranges;
	bool is_built;
};

struct debug_info {
	struct binary *binary;
	pthread_mutex_t ranges_lock;
	struct unit_ranges listed; /* in .debug_aranges, which clang omits */
	struct unit_ranges all;
	struct definitions definitions;
};

/* A reader keeps the types and indexes of this many units, so that memory stays bounded. */
enum { KEPT_UNITS = 1, KEPT_LINKED_UNITS = 256 };

struct debug_info *debug_info_create(struct binary *binary)
{
	struct debug_info *info = ALLOCATE(struct debug_info, 1);
	info->binary = binary;
	pthread_mutex_init(&info->ranges_lock, NULL);
	definitions_init(&info->definitions);
	return info;
}

void debug_info_destroy(struct debug_info *info)
{
	if (!info)
		return;
	pthread_mutex_destroy(&info->ranges_lock);
	vector_deinit(&info->listed.ranges);
	vector_deinit(&info->all.ranges);
	definitions_deinit(&info->definitions);
	free(info);
}

struct debug_reader *debug_reader_create(struct debug_info *info)
{
	struct debug_reader *reader = ALLOCATE(struct debug_reader, 1);
	reader->info = info;
	reader->binary = info->binary;
	reader->definitions = &info->definitions;
	reader->dwarf = binary_open_dwarf(info->binary);
	reader->lists = binary_debug_section(info->binary, ".debug_loclists", &reader->lists_size);
	return reader;
}

void debug_reader_forget_units(struct debug_reader *reader)
{
	vector_for_each(index, &reader->all_indexes)
		unit_index_destroy(*index);
	vector_deinit(&reader->all_indexes);
	map_deinit(&reader->indexes);
	map_clear(&reader->types);
	map_clear(&reader->outlines);
	map_deinit(&reader->containers);
	arena_deinit(&reader->arena);
	die_store_deinit(&reader->dies);
	reader->unit = NULL;
}

void debug_reader_destroy(struct debug_reader *reader)
{
	if (!reader)
		return;
	debug_reader_forget_units(reader);
	map_deinit(&reader->types);
	map_deinit(&reader->outlines);
	map_deinit(&reader->exported);
	vector_deinit(&reader->lines.rows);
	binary_close_dwarf(reader->info->binary, reader->dwarf);
	free(reader);
}

/* Nearly all use 0, from where a large function seems to cover those that were kept. */
bool debug_reader_is_discarded(const struct debug_reader *reader, uint64_t address)
{
	return address >= UINT64_MAX - 1 ||
	       (!address && binary_region_at(reader->binary, 0) != REGION_CODE);
}

static void read_listed_ranges(Dwarf *dwarf, struct unit_ranges *table)
{
	Dwarf_Aranges *aranges;
	size_t count;
	if (dwarf_getaranges(dwarf, &aranges, &count))
		return;
	for (size_t i = 0; i < count; i++) {
		Dwarf_Addr start;
		Dwarf_Word size;
		Dwarf_Off unit;
		if (!dwarf_getarangeinfo(dwarf_onearange(aranges, i), &start, &size, &unit) && size)
			vector_push(&table->ranges,
				    (struct unit_range){ start, start + size, unit });
	}
}

static void read_all_ranges(Dwarf *dwarf, struct unit_ranges *table)
{
	Dwarf_Die unit;
	for (Dwarf_CU *cu = NULL; !dwarf_get_units(dwarf, cu, &cu, NULL, NULL, &unit, NULL);) {
		Dwarf_Addr base, start, end;
		for (ptrdiff_t at = 0; (at = dwarf_ranges(&unit, at, &base, &start, &end)) > 0;)
			if (start < end)
				vector_push(
					&table->ranges,
					(struct unit_range){ start, end, dwarf_dieoffset(&unit) });
	}
}

/*
 * Of the units that claim one address, as those of a merged inline function do, the first is last.
 */
static int compare_ranges(const void *left, const void *right)
{
	const struct unit_range *a = left, *b = right;
	return COMPARE(a->start, b->start) ?: COMPARE(b->unit, a->unit);
}

static Dwarf_Off find_unit(struct debug_reader *reader, struct unit_ranges *table,
			   void (*read)(Dwarf *, struct unit_ranges *), uint64_t address)
{
	pthread_mutex_lock(&reader->info->ranges_lock);
	if (!table->is_built) {
		read(reader->dwarf, table);
		vector_sort(&table->ranges, compare_ranges);
		table->is_built = true;
	}
	pthread_mutex_unlock(&reader->info->ranges_lock);
	const struct unit_range *ranges = table->ranges.items;
	size_t count = sorted_count_up_to(ranges, table->ranges.count, sizeof(*ranges), address);
	if (!count || address >= ranges[count - 1].end ||
	    debug_reader_is_discarded(reader, ranges[count - 1].start))
		return 0;
	return ranges[count - 1].unit;
}

uint64_t debug_reader_unit_key(struct debug_reader *reader, uint64_t address)
{
	if (!reader->dwarf)
		return 0;
	return find_unit(reader, &reader->info->listed, read_listed_ranges, address)
		       ?: find_unit(reader, &reader->info->all, read_all_ranges, address);
}

void debug_info_prepare(struct debug_info *info)
{
	struct debug_reader *reader = debug_reader_create(info);
	if (reader->dwarf)
		find_unit(reader, &info->listed, read_listed_ranges, 0);
	debug_reader_destroy(reader);
}

/* For a skeleton, it gives the unit in the .dwo file. */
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
	return unit_index_of(reader, &root);
}

struct unit_index *debug_reader_unit_at(struct debug_reader *reader, uint64_t address)
{
	return unit_at_offset(reader, debug_reader_unit_key(reader, address));
}

struct unit_index *debug_reader_enter(struct debug_reader *reader, uint64_t address)
{
	Dwarf_Off offset = debug_reader_unit_key(reader, address);
	const struct unit_index *current = reader->unit;
	if (offset && current && current->entered_as != offset &&
	    reader->all_indexes.count >=
		    (current->is_self_contained ? KEPT_UNITS : KEPT_LINKED_UNITS))
		debug_reader_forget_units(reader);
	struct unit_index *unit = unit_at_offset(reader, offset);
	if (unit) {
		unit->entered_as = offset;
		reader->unit = unit;
	}
	return unit;
}

struct unit_index *debug_reader_claimant(struct debug_reader *reader, uint64_t address,
					 size_t number)
{
	struct unit_ranges *table = &reader->info->all;
	find_unit(reader, table, read_all_ranges, address);
	const struct unit_range *ranges = table->ranges.items;
	size_t count = sorted_count_up_to(ranges, table->ranges.count, sizeof(*ranges), address);
	return number < count && ranges[count - 1 - number].start == address
		       ? unit_at_offset(reader, ranges[count - 1 - number].unit)
		       : NULL;
}

bool debug_reader_function_die(struct debug_reader *reader, uint64_t address, struct die *die)
{
	const struct unit_index *unit = debug_reader_enter(reader, address);
	return unit && unit_index_function_at(unit, address, die);
}
