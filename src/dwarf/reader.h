/* The inside of a debug_reader, for this room only. */
#pragma once

#include "base/arena.h"
#include "base/map.h"
#include "base/vector.h"
#include "dwarf/debug_info.h"
#include "dwarf/die.h"
#include "dwarf/line_table.h"

struct debug_reader {
	struct debug_info *info;
	const struct binary *binary;
	struct definitions *definitions; /* shared by all readers */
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
	struct line_table lines;
};

/* The unit that covers the address, or null. */
struct unit_index *debug_reader_unit_at(struct debug_reader *reader, uint64_t address);
/* The units that have code starting at the address, from number 0; null after the last. */
struct unit_index *debug_reader_claimant(struct debug_reader *reader, uint64_t address,
					 size_t number);
/* Whether this is the address that linkers give to the code that they discard. */
bool debug_reader_is_discarded(const struct debug_reader *reader, uint64_t address);
/* Ends all source types, indexes and DIEs. */
void debug_reader_forget_units(struct debug_reader *reader);
/* Makes a unit the current one. Source types and indexes from before may end here. */
struct unit_index *debug_reader_enter(struct debug_reader *reader, uint64_t address);
/* The DIE of the function whose code holds the address; for split DWARF, the one in the .dwo. */
bool debug_reader_function_die(struct debug_reader *reader, uint64_t address, struct die *die);
