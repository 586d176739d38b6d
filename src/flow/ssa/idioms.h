/* The values that one system provides. flow/idioms fills this in; any hook may be null. */
#pragma once

#include <stdbool.h>

struct ssa_idioms {
	/* Whether loading from the variable of this name gives a per-CPU base. */
	bool (*holds_per_cpu_base)(const char *symbol_name);
	/* Whether a function maps a module and offset in the GOT to a thread-local variable. */
	bool (*is_thread_lookup)(const char *callee_name);
};
