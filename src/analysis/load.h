/* Loads a binary's symbols and debug information, which a cache hit does without. */
#pragma once

#include "analysis/state.h"

/* Begins a reading. The first finds the debug files and reads the symbols. False for a fault. */
bool analysis_load(struct analysis *analysis);
/*
 * Loads as analysis_load() does, and for CACHE_LINES the line tables too, while showing progress.
 * It fails only if the user stops it; a fault is left in `analysis->fault`.
 * Inflating cannot be interrupted, so the loading then goes on in the background.
 */
MUST_USE struct error *analysis_load_part(struct analysis *analysis, enum cache_part part);
/* Waits for a background loading. While one runs, use only the items, types and options. */
void analysis_await_loading(struct analysis *analysis);
/* Likewise, while showing progress. It can be stopped again. */
MUST_USE struct error *analysis_watch_loading(struct analysis *analysis);

static inline struct error *analysis_stopped(const char *path)
{
	return error_create("the analysis of %s was stopped", path);
}

static inline bool symbol_has_code(const struct symbol *symbol)
{
	return symbol && symbol->is_function && !symbol->is_import;
}
