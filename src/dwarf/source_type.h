/* Converts DIEs to source types. */
#pragma once

#include "dwarf/reader.h"
#include "types/source_type.h"

/* A type with no size or name yet. The DIE may be null. */
struct source_type *source_type_create(struct debug_reader *reader, const struct die *die,
				       enum source_kind kind);
/* The type that a DIE describes. */
struct source_type *source_type_from_die(struct debug_reader *reader, struct die *die);
/* The type of a variable or member, or of a function's result. */
struct source_type *source_type_of(struct debug_reader *reader, struct die *owner);

/* A Go slice declares a pointer to one element. This is a pointer to an array of them. */
struct source_type *source_type_of_slice_data(struct debug_reader *reader, struct die *member);

struct source_type *debug_target(struct source_type *type);
uint64_t debug_layout_hash(struct source_type *record);

/* A type that DWARF only implies, such as void, has a zeroed DIE. */
static inline struct die *type_die(const struct source_type *type)
{
	return type->description;
}

static inline struct debug_reader *type_reader(const struct source_type *type)
{
	return debug_reader_of(type->provider);
}
