/* The variables and functions outside the function that is being read, as its unit sees them. */
#pragma once

#include "dwarf/debug_info.h"
#include "types/source_type.h"

struct global {
	const char *name;
	struct source_type *type;
	uint64_t address; /* or the offset in the thread-local block */
};

bool globals_variable_at(struct debug_reader *reader, uint64_t address, struct global *global);
bool globals_thread_variable_at(struct debug_reader *reader, uint64_t offset,
				struct global *global);
/* By the name of its symbol. */
bool globals_variable_named(struct debug_reader *reader, const char *name, struct global *global);
/* Null if the unit has no such struct. */
struct source_type *globals_record_named(struct debug_reader *reader, const char *name);

/* These give a type of kind SOURCE_FUNCTION, or null. A PLT stub stands for its function. */
struct source_type *globals_function_of(struct debug_reader *reader, const struct symbol *symbol);
struct source_type *globals_function_named(struct debug_reader *reader, const char *name);
