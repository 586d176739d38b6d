/*
 * What all the units define, by name. Each unit is read once for records and once for symbols, when
 * a look-up needs it. The threads that wait for an answer share the reading.
 */
#pragma once

#include <pthread.h>

#include "dwarf/reader.h"

struct definitions {
	enum unit_detail detail;
	definition_vector *sorted; /* by key; empty until every unit is merged */
	pthread_mutex_t lock;
	pthread_cond_t has_merged;
	bool is_built;
	/* Units are merged in their own order, whichever thread is done first. */
	size_t units_taken, units_merged;
	struct map unmerged; /* what was found in a unit, by its number */
	definition_vector merged;
	struct map seen; /* places in `merged`, from 1, by name and identity */
};

/* `sorted` may be filled in before the first look-up. definitions_deinit() frees it. */
void definitions_init(struct definitions *definitions, enum unit_detail detail,
		      definition_vector *sorted);
void definitions_deinit(struct definitions *definitions);

/*
 * One of the different symbols that have this unit_name_key(), or null. Copies of one external
 * symbol count once. Static functions and variables are listed apart from the rest.
 */
const struct definition *definitions_first(struct debug_reader *reader, uint64_t key,
					   bool is_static);
/* Likewise for the records that have this type_name_key(). Copies of one count once. */
const struct definition *definitions_first_record(struct debug_reader *reader, uint64_t key);
bool definition_open(struct debug_reader *reader, const struct definition *definition,
		     struct die *die);

/* Opens a name's first definition, unless it has none or several. */
static inline bool definition_open_sole(struct debug_reader *reader, const struct definition *first,
					struct die *die)
{
	return first && !first->has_next && definition_open(reader, first, die);
}

/* A hash of a record's size, and of its members' names and offsets. */
uint64_t definition_layout(const struct die *record);
/* An external variable or function has one definition, so the units after it stay unread. */
bool definitions_open_external(struct debug_reader *reader, uint64_t key, struct die *die);
