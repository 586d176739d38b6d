/* Types written as source code writes them. */
#pragma once

#include "base/text.h"
#include "dwarf/reader.h"

/* A declaration is `prefix name suffix`. */
struct declarator {
	struct text prefix, suffix;
	bool is_declared_inline; /* the prefix ends with the keyword of an anonymous record */
};

void declarator_deinit(struct declarator *declarator);
/* Of a type's DIE; null stands for void. */
void declarator_init(struct declarator *declarator, struct debug_reader *reader, struct die *type,
		     enum language language);

/* Appends "name", with a template's arguments even where DWARF leaves them out of it. */
void declarator_own_name(struct debug_reader *reader, struct die *die, struct text *name);
/* Appends "outer::inner::name". */
void declarator_scoped_name(struct debug_reader *reader, struct die *die, struct text *name);
/* Appends the name that users know a record, an enum or a typedef by. */
void declarator_type_name(struct debug_reader *reader, struct die *die, enum language language,
			  struct text *name);
/* The elements in one dimension of an array; 0 if it is open or variable. */
uint64_t declarator_array_length(struct die *subrange);
