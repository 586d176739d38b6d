/* A cache folder for a target's own use. */
#pragma once

#include <stdio.h>
#include <unistd.h>

#include "base/memory.h"
#include "cache/health.h"
#include "cache/inventory.h"

static char *scratch;

static void remove_scratch(void)
{
	rmdir(scratch);
}

static const char *scratch_folder(void)
{
	if (!scratch) {
		scratch = memory_format("%s/dtprof-fuzz-XXXXXX", getenv("TMPDIR") ?: P_tmpdir);
		if (!mkdtemp(scratch) || atexit(remove_scratch))
			abort();
	}
	return scratch;
}

/* Reads and removes every entry. Returns whether none was damaged. */
static inline bool empty_scratch_folder(void)
{
	CLEANUP(inventory_deinit) struct inventory inventory = { 0 };
	bool is_sound = !inventory_read(&inventory, scratch_folder());
	vector_for_each(file, &inventory.files) {
		struct entry_details details = cache_examine(scratch, file, true);
		free(details.binary);
		is_sound &= details.health != ENTRY_DAMAGED;
		unlink(file->path);
	}
	return is_sound;
}
