/* What one walk over a unit's outer DIEs finds: its functions, variables and records. */
#pragma once

#include "base/vector.h"
#include "binary/binary.h"
#include "dwarf/die.h"

enum name_kind { NAME_FUNCTION, NAME_VARIABLE };
enum unit_detail {
	UNIT_RECORDS, /* only the names of the records that it defines */
	UNIT_SYMBOLS, /* likewise, of functions and variables */
	UNIT_TYPES,   /* all but its functions and variables */
	UNIT_EVERYTHING,
};

struct placed_die {
	uint64_t start, end; /* a variable's end is not noted */
	struct die die;
};

/* A record with a name, or the typedef that gives it one. */
struct sized_die {
	uint64_t size;
	struct die die;
};

struct unit_index {
	struct die die;
	Dwarf_Off key; /* as unit_map_find() gave it, once it has been the current unit */
	enum language language;
	enum unit_detail detail;
	bool is_self_contained;
	bool has_types; /* not so with -g1 */
	/* Whether the lists that are made on need have been. */
	bool has_local_statics, has_thunks, has_named_records;
	VECTOR(struct placed_die) functions, variables; /* by address */
	VECTOR(struct placed_die) local_statics;
	VECTOR(struct sized_die) named_records;
	VECTOR(struct placed_die) thunks; /* of folded functions; `start` is where they lead */
	VECTOR(struct die) dies;	  /* the maps' values index this, from 1 */
	VECTOR(struct die) subprograms, records, typedefs;
	/* Records that `names` lacks, since their names take other DIEs to spell. */
	VECTOR(struct die) indirectly_named;
	struct map names;
	struct map asked_records; /* by their plain names; a zeroed DIE for none */
	struct map imports;
};

/* GCC, without LTO, declares in each unit all the functions and variables that it uses. */
bool unit_is_self_contained(const struct die *die);

struct unit_index *unit_index_create(const struct binary *binary, struct die *unit,
				     enum unit_detail detail);
void unit_index_destroy(struct unit_index *index);

uint64_t unit_name_key(enum name_kind kind, const char *name);
/* The key of a record or another scope, from that of the scope around it, or 0. */
uint64_t unit_scoped_key(uint64_t outer_key, const char *name);
bool unit_index_find(const struct unit_index *index, uint64_t key, struct die *die);
/* For a record in no scope. Also finds those of C, whose names are noted only when asked for. */
bool unit_index_find_record(struct unit_index *index, const char *name, struct die *die);

bool unit_index_function_at(const struct unit_index *index, uint64_t address, struct die *die);
/* The last variable that starts at or before the address, or null. */
struct placed_die *unit_index_variable_before(const struct unit_index *index, uint64_t address);
/* The same, of the static variables inside functions. It takes a walk over all their DIEs. */
struct placed_die *unit_index_local_static_before(struct unit_index *index, uint64_t address);
