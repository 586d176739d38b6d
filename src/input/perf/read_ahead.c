#include "input/perf/read_ahead.h"

#include <errno.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/parallel.h"

/* A chunk is full at its target, and has room for the largest record after that. */
enum { CHUNK_COUNT = 12, CHUNK_TARGET = 64 << 10, CHUNK_CAPACITY = CHUNK_TARGET + UINT16_MAX };

struct chunk {
	size_t size;
	uint8_t bytes[CHUNK_CAPACITY];
};

struct read_ahead {
	struct perf_stream *stream;
	struct background thread;
	sem_t empty_chunks, full_chunks;
	atomic_bool is_cancelled;
	size_t taken; /* chunks, by the reader */
	struct chunk chunks[CHUNK_COUNT];
};

/* False at the end of the stream. */
static bool fill(struct chunk *chunk, struct perf_stream *stream)
{
	for (struct record record; chunk->size < CHUNK_TARGET;) {
		if (!perf_stream_next(stream, &record))
			return false;
		size_t size = RECORD_HEADER_SIZE + record.body.left;
		memcpy(chunk->bytes + chunk->size, record.body.at - RECORD_HEADER_SIZE, size);
		chunk->size += size;
	}
	return true;
}

static void fill_chunks(void *context)
{
	struct read_ahead *ahead = context;
	bool has_more = true;
	for (size_t number = 0, size = 1; size; number++) {
		struct chunk *chunk = &ahead->chunks[number % CHUNK_COUNT];
		TEMP_FAILURE_RETRY(sem_wait(&ahead->empty_chunks));
		chunk->size = 0;
		has_more = has_more && !atomic_load(&ahead->is_cancelled) &&
			   fill(chunk, ahead->stream);
		size = chunk->size;
		sem_post(&ahead->full_chunks);
	}
}

static void release(struct read_ahead *ahead)
{
	sem_destroy(&ahead->empty_chunks);
	sem_destroy(&ahead->full_chunks);
	free(ahead);
}

struct read_ahead *read_ahead_create(struct perf_stream *stream)
{
	struct read_ahead *ahead = memory_resize(NULL, 1, sizeof(*ahead));
	ahead->stream = stream;
	ahead->taken = 0;
	atomic_init(&ahead->is_cancelled, false);
	sem_init(&ahead->empty_chunks, 0, CHUNK_COUNT);
	sem_init(&ahead->full_chunks, 0, 0);
	if (!background_start(&ahead->thread, fill_chunks, ahead))
		release(TAKE(ahead));
	return ahead;
}

void read_ahead_destroy(struct read_ahead *ahead)
{
	if (!ahead)
		return;
	atomic_store(&ahead->is_cancelled, true);
	sem_post(&ahead->empty_chunks);
	background_join(&ahead->thread);

	release(ahead);
}

struct byte_window read_ahead_next(struct read_ahead *ahead)
{
	if (ahead->taken)
		sem_post(&ahead->empty_chunks);
	TEMP_FAILURE_RETRY(sem_wait(&ahead->full_chunks));
	const struct chunk *chunk = &ahead->chunks[ahead->taken++ % CHUNK_COUNT];
	return (struct byte_window){ chunk->bytes, chunk->bytes + chunk->size };
}
