/* The sources of one binary, and libclang's parse of each. */
#pragma once

#include "model/build.h"
#include "patch/edits.h"
#include "patch/libclang.h"

struct program {
	const char *binary;
	struct build build;
	const char *target;	   /* clang's name for the machine, or null for this one */
	const char *flags;	   /* the user's, with spaces between; or null */
	struct text guessed_flags; /* likewise: the -D options that a record's members show */
};

void program_deinit(struct program *program);
/* Whether the unit's debug information names the file, whose path is without links. */
bool unit_has_file(const struct build_unit *unit, const char *path);
/* Fails if the file is not as it was when the binary was built. */
MUST_USE struct error *program_check_source(const struct program *program, const char *path);

/* A zeroed one is empty. */
struct parsed_unit {
	const struct build_unit *source;
	CXIndex index;
	CXTranslationUnit unit;
	unsigned error_count; /* libclang goes on after an error, but may drop the code around it */
	char *first_error;    /* with its file and line; or null */
};

/*
 * Parses a C or C++ unit, as it would be after `edits` unless that is null. Release the result
 * whatever happens.
 */
MUST_USE struct error *parsed_unit_init(struct parsed_unit *parsed, const struct program *program,
					const struct build_unit *source, const struct edits *edits);
void parsed_unit_deinit(struct parsed_unit *parsed);
/* If `after` has more errors: the first that is new, with its place. The caller frees it. */
char *parsed_unit_new_error(const struct parsed_unit *before, const struct parsed_unit *after);
