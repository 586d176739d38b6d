/* What all the units define, by name. Each unit is read once, when a look-up needs it. */
#pragma once

#include <pthread.h>

#include "dwarf/reader.h"

/* Where a DIE is, in terms that hold for every reader. */
struct definition {
	Dwarf_Off unit; /* the skeleton that leads to its .dwo file, or 0 */
	Dwarf_Off die;
	uint32_t next; /* the number of another one of the same name, from 1; or 0 */
	bool is_in_dwz_file, is_in_types_section;
};

struct definitions {
	pthread_mutex_t lock;
	bool is_built;
	VECTOR(struct definition) all;
	struct map first; /* by name */
	struct map seen;  /* by name and identity, until all is built */
	size_t units_read;
};

void definitions_init(struct definitions *definitions);
void definitions_deinit(struct definitions *definitions);

/*
 * One of the different things that have this unit_name_key(), or null. Copies of one record or of
 * one external symbol count once. Static functions and variables are listed apart from the rest.
 */
const struct definition *definitions_first(struct debug_reader *reader, uint64_t key,
					   bool is_static);
const struct definition *definitions_next(const struct debug_reader *reader,
					  const struct definition *definition);
bool definition_open(struct debug_reader *reader, const struct definition *definition,
		     struct die *die);

/* Opens a name's first definition, unless it has none or several. */
static inline bool definition_open_sole(struct debug_reader *reader, const struct definition *first,
					struct die *die)
{
	return first && !first->next && definition_open(reader, first, die);
}

/* A hash of a record's size, and of its members' names and offsets. */
uint64_t definition_layout(const struct die *record);
/* An external variable or function has one definition, so the units after it stay unread. */
bool definitions_open_external(struct debug_reader *reader, uint64_t key, struct die *die);
