/* Which unit covers an address. Its tables are built on first need. Thread-safe. */
#pragma once

#include <elfutils/libdw.h>
#include <pthread.h>

#include "base/vector.h"
#include "binary/binary.h"

struct unit_range {
	uint64_t start, end;
	Dwarf_Off unit; /* of its DIE; of the skeleton's, for split DWARF */
};

struct unit_ranges {
	VECTOR(struct unit_range) ranges;
	bool is_built;
};

struct unit_map {
	const struct binary *binary;
	pthread_mutex_t lock;
	struct unit_ranges listed; /* in .debug_aranges, which clang omits */
	struct unit_ranges all;
};

void unit_map_init(struct unit_map *map, const struct binary *binary);
void unit_map_deinit(struct unit_map *map);

/* `dwarf` is the calling thread's handle. A unit is named by the offset of its DIE; 0 is none. */
void unit_map_prepare(struct unit_map *map, Dwarf *dwarf);
Dwarf_Off unit_map_find(struct unit_map *map, Dwarf *dwarf, uint64_t address);
/* The units that have code starting at the address, from number 0. */
Dwarf_Off unit_map_starting_at(struct unit_map *map, Dwarf *dwarf, uint64_t address, size_t number);

/* Whether this is the address that linkers give to the code that they discard. */
bool address_is_discarded(const struct binary *binary, uint64_t address);
