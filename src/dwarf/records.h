/* Searches a unit's records and typedefs. */
#pragma once

#include "types/source_type.h"

struct source_type *debug_record_of_typedef(struct type_provider *provider, uint64_t address,
					    const char *name);
const void *debug_unit_to_search(struct type_provider *provider, struct source_type *part);
void debug_list_records(struct type_provider *provider, const void *unit, uint64_t size,
			source_type_vector *records);
struct source_type *debug_first_member(struct source_type *record);
void debug_find_members(struct source_type *record, const struct source_type *type,
			member_offsets *offsets);
