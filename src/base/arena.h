/* Many small allocations that end together. A zeroed arena is empty. */
#pragma once

#include <stddef.h>

struct arena {
	struct arena_chunk *chunks;
	char *next;
	size_t room;
};

void arena_deinit(struct arena *arena);
/* Zeroed, and aligned for pointers and 64-bit integers. */
void *arena_allocate(struct arena *arena, size_t count, size_t size)
	__attribute__((returns_nonnull));
void *arena_copy(struct arena *arena, const void *items, size_t count, size_t size)
	__attribute__((returns_nonnull));
/* Copies `length` bytes, and ends them with a NUL. */
char *arena_copy_text(struct arena *arena, const char *text, size_t length)
	__attribute__((returns_nonnull));
char *arena_copy_string(struct arena *arena, const char *string) __attribute__((returns_nonnull));

#define ARENA_NEW(arena, type, count) ((type *)arena_allocate(arena, count, sizeof(type)))
#define ARENA_COPY_VECTOR(arena, vector) \
	arena_copy(arena, (vector)->items, (vector)->count, sizeof(*(vector)->items))
