/* Where a function's code came from in the source. Ids refer to the binary's type table. */
#pragma once

#include <stdint.h>

#include "model/importer.h"

enum { NO_CALLER = UINT32_MAX };

/* One level of an inline chain. */
struct source_place {
	string_id function;
	string_id file; /* with the compilation folder, if it was relative */
	uint32_t line;
	uint32_t
		caller; /* where `function` was inlined: a lower number in `places`, or NO_CALLER */
};

/* The code from `offset` to the next row's. */
struct line_row {
	uint32_t offset; /* from the function's start */
	uint32_t place;	 /* the innermost */
};

struct function_lines {
	uint32_t row_count, place_count;
	struct line_row *rows; /* by offset */
	struct source_place *places;
};

void function_lines_deinit(struct function_lines *lines);
/* Whether the place is known, and is in no header of the system or of a language's library. */
bool source_place_is_own(const struct type_table *table, const struct source_place *place);
/* The innermost place of the user's own code in the inline chain of `place`, else the outermost. */
const struct source_place *source_place_own(const struct type_table *table,
					    const struct function_lines *lines,
					    const struct source_place *place);
/* Rewrites the ids in `lines` from the importer's source to its table. */
void function_lines_import(struct function_lines *lines, struct importer *importer);
bool path_is_system_header(const char *path);
