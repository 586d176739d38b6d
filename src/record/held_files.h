/*
 * The containers' binaries and debug files, held in mappings until the recording ends. A mapping
 * outlives its container, and copying them all at once would fill the disk with idle programs.
 */
#pragma once

#include "base/map.h"
#include "binary/elf/file.h"

struct held_binary;

/* Zeroed, it holds nothing. */
struct held_files {
	struct map by_id;
	VECTOR(struct held_binary *) all;
};

void held_files_deinit(struct held_files *files);

/* Takes a file that was opened under /proc/PID/root, and finds its debug files there. */
void held_files_add(struct held_files *files, struct elf_file *file, const struct build_id *id);
/* Null if that build is not held. */
struct held_binary *held_files_find(const struct held_files *files, const struct build_id *id);
/* Copies it and its debug files into perf's build-id cache. */
MUST_USE struct error *held_binary_keep(const struct held_binary *binary);
