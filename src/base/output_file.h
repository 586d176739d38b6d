/* A file that appears whole or not at all: after a failure, an earlier one is as it was. */
#pragma once

#include <stdio.h>

#include "base/error.h"

struct output_file {
	FILE *stream;
	const char *name;
	char *target, *temporary; /* null for a device or a pipe, which is written directly */
};

/* "-" is standard output. `path` must last until the file is committed. */
MUST_USE struct error *output_file_open(struct output_file *file, const char *path);
/* Puts the file in place unless a write failed. Either way it is closed. */
MUST_USE struct error *output_file_commit(struct output_file *file);
