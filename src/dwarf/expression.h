/*
 * Reads location expressions and lists in their common forms. libdw reads them all, but it keeps
 * each expression in a search tree, which took a tenth of a cold run.
 */
#pragma once

#include "dwarf/reader.h"

enum { MAX_OWN_OPERATIONS = 24 };

/* It must not be copied. */
struct expression {
	Dwarf_Op *operations;
	size_t count;
	Dwarf_Op own[MAX_OWN_OPERATIONS];
};

/* False if the attribute is null, or is no single expression. */
bool expression_read(struct expression *expression, Dwarf_Attribute *attribute);

struct expression_list {
	Dwarf_Addr start, end; /* of the code in which `expression` holds */
	struct expression expression;

	/* Private. */
	Dwarf_Attribute *attribute;
	const uint8_t *section, *section_end; /* null if only libdw can read it */
	Dwarf_Addr base;
	ptrdiff_t offset;
};

void expression_list_init(struct expression_list *list, const struct debug_reader *reader,
			  const struct die *owner, Dwarf_Attribute *attribute);
/* False after the last entry. */
bool expression_list_next(struct expression_list *list);
