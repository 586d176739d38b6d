/* What the export to the model asks of DWARF: how a type or a member was declared. */
#pragma once

#include "types/declarator.h"
#include "types/source_type.h"

enum language debug_write_name(struct source_type *type, struct text *name);
void debug_write_declarator(struct source_type *record, struct source_field *field,
			    struct declarator *declarator);
uint32_t debug_declared_alignment(struct source_field *field, uint64_t size, uint32_t natural);
const char *debug_declaring_file(struct source_type *record);
