/* Reads numbers of either byte order. Past the end it gives zeros, and remembers that. */
#pragma once

#include <byteswap.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct cursor {
	const uint8_t *at;
	size_t left;
	bool is_swapped;
	bool has_overrun;
};

static inline uint64_t load_u64(const uint8_t *bytes, bool is_swapped)
{
	uint64_t value;
	memcpy(&value, bytes, sizeof(value));
	return is_swapped ? bswap_64(value) : value;
}

static inline uint32_t load_u32(const uint8_t *bytes, bool is_swapped)
{
	uint32_t value;
	memcpy(&value, bytes, sizeof(value));
	return is_swapped ? bswap_32(value) : value;
}

static inline uint16_t load_u16(const uint8_t *bytes, bool is_swapped)
{
	uint16_t value;
	memcpy(&value, bytes, sizeof(value));
	return is_swapped ? bswap_16(value) : value;
}

/* Steps over `count` items and returns the first, or null if they are not all there. */
static inline const uint8_t *cursor_take(struct cursor *cursor, uint64_t count, size_t item_size)
{
	size_t size;
	if (__builtin_mul_overflow(count, item_size, &size) || size > cursor->left) {
		cursor->left = 0;
		cursor->has_overrun = true;
		return NULL;
	}
	const uint8_t *bytes = cursor->at;
	cursor->at += size;
	cursor->left -= size;
	return bytes;
}

static inline uint64_t cursor_u64(struct cursor *cursor)
{
	const uint8_t *bytes = cursor_take(cursor, 1, sizeof(uint64_t));
	return bytes ? load_u64(bytes, cursor->is_swapped) : 0;
}

static inline uint32_t cursor_u32(struct cursor *cursor)
{
	const uint8_t *bytes = cursor_take(cursor, 1, sizeof(uint32_t));
	return bytes ? load_u32(bytes, cursor->is_swapped) : 0;
}

static inline uint16_t cursor_u16(struct cursor *cursor)
{
	const uint8_t *bytes = cursor_take(cursor, 1, sizeof(uint16_t));
	return bytes ? load_u16(bytes, cursor->is_swapped) : 0;
}

/* Steps over `size` bytes, and returns a cursor on them alone. */
static inline struct cursor cursor_part(struct cursor *cursor, uint64_t size)
{
	const uint8_t *bytes = cursor_take(cursor, size, 1);
	return (struct cursor){ bytes, bytes ? size : 0, cursor->is_swapped, !bytes };
}

/* The text at the cursor, or "" if no NUL ends it. */
static inline const char *cursor_text(const struct cursor *cursor)
{
	return cursor->left && memchr(cursor->at, 0, cursor->left) ? (const char *)cursor->at : "";
}
