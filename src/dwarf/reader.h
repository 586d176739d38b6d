/* One thread's libdw handle, and the units that it has open. */
#pragma once

#include "dwarf/line_table.h"
#include "dwarf/scopes.h"
#include "dwarf/unit_index.h"
#include "dwarf/unit_map.h"
#include "types/provider.h"

struct debug_reader {
	struct type_provider provider; /* first, so that a pointer to it converts */
	struct binary *binary;
	struct unit_map *units;		       /* shared by all readers */
	struct definitions *records, *symbols; /* likewise */
	_Atomic unsigned *reader_count;	       /* likewise: those that are open */
	Dwarf *dwarf;
	const uint8_t *lists; /* its section of location lists, or null */
	size_t lists_size;
	struct die_store dies;
	struct scopes scopes;
	struct map indexes; /* by die_unit */
	VECTOR(struct unit_index *) all_indexes;
	struct unit_index *unit;       /* of the function that is being read */
	struct map types, type_hashes; /* by the DIE's address in memory */
	struct line_table lines;
	struct {
		struct map dies; /* their offsets in the section, by the descriptor's address */
		uint64_t base;	 /* from which descriptors count their offsets */
		bool is_read;
	} go_types;
};

static inline struct debug_reader *debug_reader_of(struct type_provider *provider)
{
	return (struct debug_reader *)provider;
}

/* Leaves the libdw handle open. */
void debug_reader_deinit(struct debug_reader *reader);

uint64_t debug_unit_key(struct type_provider *provider, uint64_t address);
void debug_list_unit_code(struct type_provider *provider, code_range_vector *ranges);
/* The unit that holds a DIE, with at least UNIT_TYPES. The reader keeps the index. */
struct unit_index *debug_reader_unit_of(struct debug_reader *reader, struct die *die);
/* The unit that covers the address, or null. */
struct unit_index *debug_reader_unit_at(struct debug_reader *reader, uint64_t address);
/* The units that have code starting at the address, from number 0; null after the last. */
struct unit_index *debug_reader_unit_starting_at(struct debug_reader *reader, uint64_t address,
						 size_t number);
/* Ends all source types, indexes and DIEs. */
void debug_reader_forget_units(struct debug_reader *reader);
/* Makes a unit the current one. Source types and indexes from before may end here. */
struct unit_index *debug_reader_enter(struct debug_reader *reader, uint64_t address);
/* The DIE of the function whose code holds the address; for split DWARF, the one in the .dwo. */
bool debug_reader_function_die(struct debug_reader *reader, uint64_t address, struct die *die);
/* The namespace, class or function that a type is declared in. */
bool debug_reader_parent(struct debug_reader *reader, struct die *die, struct die *parent);
