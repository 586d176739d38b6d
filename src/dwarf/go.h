/* What only Go has: one unit with all types, the runtime's descriptors of them, and closures. */
#pragma once

#include "dwarf/reader.h"

bool go_find_record(struct debug_reader *reader, const char *name, struct die *die);
struct source_type *go_type_described_at(struct type_provider *provider, uint64_t address);
/* The method in this word of an interface's table, with its results only; or null. */
struct source_type *go_interface_method(struct source_type *interface, uint64_t slot);
/* A record of what a function captures. Null if it is no closure, and before Go 1.23. */
struct source_type *go_closure(struct debug_reader *reader, struct die *function);
/* The assembler marks its units as Go, but describes no variable. The symbol may be null. */
bool go_is_assembly(const struct unit_index *unit, const struct symbol *symbol);
