/* Finds variables, functions and records by address or by name. */
#pragma once

#include "types/globals.h"

bool debug_variable_named(struct type_provider *provider, const char *name, struct global *global);
struct source_type *debug_record_named(struct type_provider *provider, const char *name);
bool debug_variable_at(struct type_provider *provider, uint64_t address, struct global *global);
bool debug_thread_variable_at(struct type_provider *provider, uint64_t offset,
			      struct global *global);
struct source_type *debug_function_named(struct type_provider *provider, const char *name);
struct source_type *debug_function_of(struct type_provider *provider, const struct symbol *symbol);
