#include "dwarf/unit_map.h"

void unit_map_init(struct unit_map *map, const struct binary *binary)
{
	*map = (struct unit_map){ .binary = binary };
	pthread_mutex_init(&map->lock, NULL);
}

void unit_map_deinit(struct unit_map *map)
{
	pthread_mutex_destroy(&map->lock);
	vector_deinit(&map->listed.ranges);
	vector_deinit(&map->all.ranges);
}

/* Most linkers use 0, from where a large discarded function seems to cover those that were kept. */
bool address_is_discarded(const struct binary *binary, uint64_t address)
{
	return address >= UINT64_MAX - 1 ||
	       (!address && binary_region_at(binary, 0) != REGION_CODE);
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

/* Several units cover a merged inline function. The first sorts last, where a search ends. */
static int compare_ranges(const void *left, const void *right)
{
	const struct unit_range *a = left, *b = right;
	return COMPARE(a->start, b->start) ?: COMPARE(b->unit, a->unit);
}

/* Counts the table's ranges that start at or before the address. */
static size_t count_up_to(struct unit_map *map, Dwarf *dwarf, struct unit_ranges *table,
			  uint64_t address)
{
	pthread_mutex_lock(&map->lock);
	if (!table->is_built) {
		if (table == &map->listed)
			read_listed_ranges(dwarf, table);
		else
			read_all_ranges(dwarf, table);
		vector_sort(&table->ranges, compare_ranges);
		table->is_built = true;
	}
	pthread_mutex_unlock(&map->lock);
	return sorted_count_up_to(table->ranges.items, table->ranges.count,
				  sizeof(struct unit_range), address);
}

static Dwarf_Off find_in(struct unit_map *map, Dwarf *dwarf, struct unit_ranges *table,
			 uint64_t address)
{
	size_t count = count_up_to(map, dwarf, table, address);
	if (!count)
		return 0;
	const struct unit_range *range = &table->ranges.items[count - 1];
	return address < range->end && !address_is_discarded(map->binary, range->start)
		       ? range->unit
		       : 0;
}

void unit_map_prepare(struct unit_map *map, Dwarf *dwarf)
{
	count_up_to(map, dwarf, &map->listed, 0);
}

Dwarf_Off unit_map_find(struct unit_map *map, Dwarf *dwarf, uint64_t address)
{
	return find_in(map, dwarf, &map->listed, address)
		       ?: find_in(map, dwarf, &map->all, address);
}

Dwarf_Off unit_map_starting_at(struct unit_map *map, Dwarf *dwarf, uint64_t address, size_t number)
{
	size_t count = count_up_to(map, dwarf, &map->all, address);
	if (number >= count)
		return 0;
	const struct unit_range *range = &map->all.ranges.items[count - 1 - number];
	return range->start == address ? range->unit : 0;
}
