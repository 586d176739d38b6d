/* Writes a type's DIE as source code would, with its typedefs, qualifiers and scope. */
#pragma once

#include "base/text.h"
#include "dwarf/reader.h"
#include "types/declarator.h"

/* A null `type` stands for void. */
void type_name_declarator(struct declarator *declarator, struct debug_reader *reader,
			  struct die *type, enum language language);

/* Appends "name", with a template's arguments even where DWARF leaves them out of it. */
void type_name_own(struct debug_reader *reader, struct die *die, struct text *name);
/* Appends "outer::inner::name". */
void type_name_scoped(struct debug_reader *reader, struct die *die, struct text *name);
/* The unit_scoped_key() of that name. */
uint64_t type_name_key(struct debug_reader *reader, struct die *die);
/* Appends the name that users know a record, an enum or a typedef by. */
void type_name_full(struct debug_reader *reader, struct die *die, enum language language,
		    struct text *name);
/* The elements in one dimension of an array; 0 if it is open or variable. */
uint64_t subrange_length(struct die *subrange);
