/* The user's choices for an analysis. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* In place of a total, while a binary is loaded and its functions are not counted yet. */
#define PROGRESS_LOADING SIZE_MAX

struct analysis_options {
	const char *vmlinux, *symfs, *debug_dir, *kallsyms; /* each may be null */
	unsigned threads;				    /* 0 for one a processor */
	bool no_cache;
	bool verbose; /* says how many functions were found in the cache, and how many analysed */
	/* Called now and then on the calling thread, if set. Returning false stops the work. */
	bool (*progress)(void *context, const char *binary, size_t done, size_t total);
	/* Likewise while analyses are created, but on any thread; see debuginfod_observe(). */
	void (*download_progress)(void *context, size_t files, uint64_t bytes);
	void *progress_context;
};
