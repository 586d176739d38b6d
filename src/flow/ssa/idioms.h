/* The values that one system provides. flow/idioms fills this in; any hook may be null. */
#pragma once

#include <stdbool.h>

struct ssa_idioms {
	/* Whether loading from the variable of this name gives a per-CPU base. */
	bool (*holds_per_cpu_base)(const char *symbol_name);
};
