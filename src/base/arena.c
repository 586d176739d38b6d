#include "base/arena.h"

#include <stdint.h>
#include <string.h>

#include "base/memory.h"

/* Under malloc's mmap threshold, so that a freed chunk is used again without page faults. */
enum { CHUNK_SIZE = 32 * 1024, ALIGNMENT = 8 };

struct arena_chunk {
	struct arena_chunk *older;
	uint64_t data[];
};

void arena_deinit(struct arena *arena)
{
	while (arena->chunks) {
		struct arena_chunk *chunk = arena->chunks;
		arena->chunks = chunk->older;
		free(chunk);
	}
	*arena = (struct arena){ 0 };
}

static char *add_chunk(struct arena *arena, size_t size)
{
	struct arena_chunk *chunk = memory_allocate(1, sizeof(*chunk) + size);
	chunk->older = arena->chunks;
	arena->chunks = chunk;
	return (char *)chunk->data;
}

void *arena_allocate(struct arena *arena, size_t count, size_t size)
{
	size_t bytes;
	if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX)
		memory_exhausted();
	bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
	if (bytes > CHUNK_SIZE / 4)
		return add_chunk(arena, bytes);
	if (!arena->next || bytes > arena->room) {
		arena->next = add_chunk(arena, CHUNK_SIZE);
		arena->room = CHUNK_SIZE;
	}
	char *block = arena->next;
	arena->next += bytes;
	arena->room -= bytes;
	return block;
}

void *arena_copy(struct arena *arena, const void *items, size_t count, size_t size)
{
	void *copy = arena_allocate(arena, count, size);
	if (count)
		memcpy(copy, items, count * size);
	return copy;
}

char *arena_copy_text(struct arena *arena, const char *text, size_t length)
{
	return memcpy(arena_allocate(arena, length + 1, 1), text, length);
}

char *arena_copy_string(struct arena *arena, const char *string)
{
	return arena_copy_text(arena, string, strlen(string));
}
