/* Source lines and inline chains. */
#pragma once

#include "types/provider.h"

void debug_read_lines(struct type_provider *provider, const struct symbol *function,
		      struct string_table *strings, struct function_lines *lines);
