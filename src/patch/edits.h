/* Changes to source files, which are printed as a unified diff and never made. */
#pragma once

#include <stdio.h>

#include "base/arena.h"
#include "base/error.h"
#include "base/text.h"
#include "base/vector.h"

struct edit {
	size_t start, end; /* the bytes to replace */
	const char *text;
};

struct edited_file {
	const char *path;
	VECTOR(struct edit) edits; /* by place; insertions at one place in the order of adding */
};

/* A zeroed one is empty. */
struct edits {
	VECTOR(struct edited_file) files;
	struct arena arena;
};

void edits_deinit(struct edits *edits);
/*
 * `path` is absolute and without links. The strings are copied. A replacement that is there already
 * is left out, since many units include one header; so is an insertion.
 */
void edits_add(struct edits *edits, const char *path, size_t start, size_t end, const char *text);
/* Appends the file as it would be. Fails if it cannot be read, or if its edits overlap. */
MUST_USE struct error *edited_file_apply(const struct edited_file *file, struct text *result);
/* For `patch -p1` in the current folder. Prints nothing if a file lies outside that. */
MUST_USE struct error *edits_print(const struct edits *edits, FILE *stream);

/* Appends a source file's bytes. */
MUST_USE struct error *source_read(const char *path, struct text *text);
