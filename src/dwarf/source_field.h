/* Reads a record's members and bases. */
#pragma once

#include "types/source_type.h"

struct source_field *debug_fields(struct source_type *record, uint32_t *count);
struct source_type *debug_field_type(struct source_type *record, struct source_field *field);
