/* Questions about a type's layout that take no choice among members. */
#pragma once

#include "types/source_type.h"

/* Real types nest less deeply; damaged ones can contain themselves. */
enum { MAX_NESTING = 32 };

/* The fields that can cover the offset are those from `*first` up to the result. */
struct source_field *layout_fields_near(struct source_type *record, uint64_t offset,
					struct source_field **first);
/* A flexible array covers all that follows it. */
bool layout_field_covers(struct source_type *record, struct source_field *field, uint64_t offset);
/* Whether the byte at `offset` in `outer` is the byte at `inner_offset` in an `inner`. */
bool layout_contains(struct source_type *outer, uint64_t offset, struct source_type *inner,
		     uint64_t inner_offset);
/* Whether two offsets are a whole number of elements apart in one member array. */
bool layout_in_one_array(struct source_type *type, uint64_t low, uint64_t high);
/* The outermost member, or element, that starts at this offset inside the type; or null. */
struct source_type *layout_starting_at(struct source_type *type, uint64_t offset);
