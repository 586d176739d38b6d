/* Loads a binary's symbols and debug information, which a cache hit does without. */
#pragma once

#include "analysis/state.h"

/* Begins a reading. The first finds the debug files and reads the symbols. False for a fault. */
bool analysis_load(struct analysis *analysis);

static inline bool symbol_has_code(const struct symbol *symbol)
{
	return symbol && symbol->is_function && !symbol->is_import;
}
