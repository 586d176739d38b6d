/* The text of source files, each read once. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#include "base/arena.h"
#include "base/map.h"
#include "base/vector.h"

/* A larger file is taken for no source. SQLite's amalgamation has 9 MB. */
enum { SOURCE_MAX_BYTES = 64 << 20 };

/* As in objdump: drop `prefix_strip` leading folders from a path, then put `prefix` before it. */
struct source_options {
	const char *prefix; /* or null */
	unsigned prefix_strip;
};

struct source_file {
	const char *path;    /* where it was looked for */
	const char *problem; /* why it has no lines, or null */
	struct timespec modified;
	uint32_t line_count;
	const char *text;	     /* with a NUL for each line's end, and not yet printable */
	const uint32_t *line_starts; /* in `text` */
};

/* A zeroed one has no prefix. */
struct source_files {
	struct source_options options;
	struct arena arena;
	struct map by_path, by_inode;
};

void source_files_deinit(struct source_files *files);
/*
 * `path` is as the debug information of the file `binary` has it, so it is a container's path if
 * that is a container's file. The result lasts as long as `files`.
 */
const struct source_file *source_files_get(struct source_files *files, const char *binary,
					   const char *path);
/* Whether another `prefix_strip` would find a file that is missing, and the least that does. */
bool source_files_suggest_strip(const struct source_files *files, const char *binary,
				const char *path, unsigned *strip);
/* Lines count from 1. Null if there is no such line. */
const char *source_file_line(const struct source_file *file, uint32_t number);
