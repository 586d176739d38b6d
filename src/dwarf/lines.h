/* Source lines and inline chains. */
#pragma once

#include "dwarf/debug_info.h"
#include "model/lines.h"

/* A function that no unit covers gets no rows. Line 0 with no file marks code that has no line. */
void lines_read(struct debug_reader *reader, const struct symbol *function,
		struct string_table *strings, struct function_lines *lines);
