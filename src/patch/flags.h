/* The options with which libclang parses a unit. */
#pragma once

#include "model/build.h"

/* A zeroed one is empty. */
struct flags {
	VECTOR(const char *) words;
	struct arena arena;
};

void flags_deinit(struct flags *flags);
void flags_add(struct flags *flags, const char *format, ...) PRINTF_LIKE(2);
/* Of words with spaces between, adds those that bear on parsing. */
void flags_add_line(struct flags *flags, const char *line);

/* From a compile_commands.json in the current folder, in build/, or in or above the unit's. */
bool flags_add_recorded(struct flags *flags, const struct build_unit *unit);
/* From the debug information, which has neither -D nor -I. */
void flags_add_guessed(struct flags *flags, const struct build_unit *unit);
/* Looks for a header that was not found: in the unit's files, its folder, and the current one. */
void flags_add_header(struct flags *flags, const struct build_unit *unit, const char *header);

/* Whether the file belongs to the compiler or to an installed package. */
bool is_system_path(const char *path);
