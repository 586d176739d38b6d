/* Loads a binary's symbols and debug information, which a cache hit does without. */
#pragma once

#include "analysis/state.h"

/* Begins a reading. The first finds the debug files and reads the symbols. False for a fault. */
bool analysis_load(struct analysis *analysis);
/*
 * The same, with all that the part needs, while showing progress towards `count` functions. False
 * also if it was asked to stop, which takes effect once the loading is done.
 */
bool analysis_load_part(struct analysis *analysis, enum cache_part part, size_t count);

static inline bool symbol_has_code(const struct symbol *symbol)
{
	return symbol && symbol->is_function && !symbol->is_import;
}
