/* BTF's types as C declares them. See types/provider.h. */
#pragma once

#include "btf/source_type.h"

enum language btf_write_name(struct source_type *type, struct text *name);
void btf_write_declarator(struct source_type *record, struct source_field *field,
			  struct declarator *declarator);
