/* The bytes of one input, a file or a pipe, read through a buffer. */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

/* Bytes that are ready to be used. */
struct byte_window {
	const uint8_t *at, *end;
};

static inline size_t window_size(const struct byte_window *window)
{
	return (size_t)(window->end - window->at);
}

struct source {
	struct byte_window window;
	char *name; /* for messages */
	int descriptor;
	bool is_seekable;
	uint64_t size;	     /* if it is seekable */
	int64_t modified_at; /* in nanoseconds since 1970; 0 for a pipe */
	int64_t created_at;  /* likewise; 0 too if the file system does not say */
	int read_errno;	     /* a failed read looks like the end, and leaves its cause here */
	uint8_t *buffer;
	size_t capacity;
	uint64_t next_offset, limit; /* of the byte after the window, and where reading stops */
	pthread_mutex_t
		*lock; /* if set, the reader holds it, and lets go while it waits for bytes */
};

/* "-" is standard input. A source that is zeroed, or failed to open, needs no closing. */
MUST_USE struct error *source_open(struct source *source, const char *path);
/* Takes over an open descriptor. */
void source_adopt(struct source *source, int descriptor, const char *name);
void source_close(struct source *source);
/* Copies a pipe of which nothing was consumed to a temporary file, and so makes it seekable. */
MUST_USE struct error *source_spool(struct source *source);
/* The error of a failed read, or null. */
MUST_USE struct error *source_error(const struct source *source);

/* Tries to have `wanted` bytes in the window, which may move. False if the input ends first. */
bool source_fill(struct source *source, size_t wanted);
/* False if the input ends first. */
bool source_skip(struct source *source, uint64_t count);
/* Reads on from `offset` up to `limit`. For seekable sources only, as is source_copy(). */
void source_seek(struct source *source, uint64_t offset, uint64_t limit);
/* A copy of a part of the file, which the caller frees; null if the file does not hold it all. */
uint8_t *source_copy(struct source *source, uint64_t offset, uint64_t size);

static inline uint64_t source_offset(const struct source *source)
{
	return source->next_offset - window_size(&source->window);
}
