/* From source types to the model's. */
#pragma once

#include "base/text.h"
#include "types/source_type.h"

/*
 * Adds a type, and all that it holds by value, to the table; a provider serves one table only. The
 * members of a record are its source fields, in the same order.
 */
type_id source_type_export(struct source_type *type, struct type_table *table);

/* Appends the name that users know a type by. */
void source_type_display_name(struct source_type *type, struct text *name);
