/* The inside of a debug_reader, for this room only. */
#pragma once

#include "base/arena.h"
#include "base/map.h"
#include "base/vector.h"
#include "dwarf/debug_info.h"
#include "dwarf/die.h"

struct debug_reader {
	struct debug_info *info;
	const struct binary *binary;
	Dwarf *dwarf;
	const uint8_t *lists; /* its section of location lists, or null */
	size_t lists_size;
	struct die_store dies;
	struct map indexes; /* by die_unit */
	VECTOR(struct unit_index *) all_indexes;
	struct unit_index *unit; /* of the function that is being read */
	struct arena arena;	 /* for source types */
	struct map types;	 /* by the DIE's place in memory */
	struct map outlines;	 /* likewise */
	struct map exported;	 /* by outline: a height and a type id. It outlasts units */
	struct map containers;	 /* lists of them, by their part and unit */
};

/* The unit that covers the address, or null. */
struct unit_index *debug_reader_unit_at(struct debug_reader *reader, uint64_t address);
/* The first unit that has a name with this unit_name_key(), or null. It reads every unit once. */
struct unit_index *debug_reader_unit_naming(struct debug_reader *reader, uint64_t key);
/* Makes a unit the current one. Source types and indexes from before may end here. */
struct unit_index *debug_reader_enter(struct debug_reader *reader, uint64_t address);
/* The DIE of the function whose code holds the address; for split DWARF, the one in the .dwo. */
bool debug_reader_function_die(struct debug_reader *reader, uint64_t address, struct die *die);
