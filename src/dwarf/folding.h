/*
 * Identical code folding. Linkers and compilers keep one copy of functions whose code is equal, and
 * the code cannot say on whose behalf it runs.
 */
#pragma once

#include "dwarf/reader.h"

/* Whether a function of the current unit shares its code with one that has other types. */
bool folding_hides_types(struct debug_reader *reader, const struct symbol *symbol,
			 struct die *function);
/* Whether the current unit's call to the symbol may mean a function with another signature. */
bool folding_hides_signature(struct debug_reader *reader, const struct symbol *symbol,
			     struct die *function);
