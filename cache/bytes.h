/* The numbers and strings that records are made of. */
#pragma once

#include <stdbool.h>
#include <string.h>

#include "base/leb128.h"
#include "base/vector.h"

typedef VECTOR(uint8_t) byte_vector;

static inline void put_number(byte_vector *bytes, uint64_t number)
{
	vector_reserve(bytes, bytes->count + LEB128_MAX_SIZE);
	bytes->count += leb128_write(bytes->items + bytes->count, number);
}

/* A difference of two numbers, which is short if it is near zero on either side. */
static inline void put_difference(byte_vector *bytes, uint64_t difference)
{
	put_number(bytes, difference << 1 ^ -(difference >> 63));
}

static inline void put_bytes(byte_vector *bytes, const void *source, size_t size)
{
	vector_reserve(bytes, bytes->count + size);
	if (size)
		memcpy(bytes->items + bytes->count, source, size);
	bytes->count += size;
}

static inline void put_text(byte_vector *bytes, const char *text)
{
	put_bytes(bytes, text, strlen(text) + 1);
}

/* A read that fails gives zero, and the failure sticks: check it once, at the end. */
struct byte_reader {
	const uint8_t *next, *end;
	bool has_failed;
};

static inline size_t bytes_left(const struct byte_reader *reader)
{
	return (size_t)(reader->end - reader->next);
}

static inline uint64_t get_failure(struct byte_reader *reader)
{
	reader->has_failed = true;
	reader->next = reader->end;
	return 0;
}

static inline uint64_t get_number(struct byte_reader *reader)
{
	uint64_t number;
	reader->next = leb128_read(reader->next, reader->end, &number);
	return reader->next ? number : get_failure(reader);
}

static inline uint64_t get_difference(struct byte_reader *reader)
{
	uint64_t number = get_number(reader);
	return number >> 1 ^ -(number & 1);
}

static inline uint32_t get_below(struct byte_reader *reader, uint64_t limit)
{
	uint64_t number = get_number(reader);
	return (uint32_t)(number < limit && number <= UINT32_MAX ? number : get_failure(reader));
}

static inline uint32_t get_word(struct byte_reader *reader)
{
	return get_below(reader, UINT64_MAX);
}

static inline uint8_t get_byte(struct byte_reader *reader)
{
	return (uint8_t)get_below(reader, UINT8_MAX + 1);
}

/* The number of items that follow. Each takes a byte at least, which bounds what is allocated. */
static inline uint32_t get_count(struct byte_reader *reader)
{
	uint32_t count = get_word(reader);
	return count <= bytes_left(reader) ? count : (uint32_t)get_failure(reader);
}

/* The text stays in the reader's bytes. */
static inline const char *get_text(struct byte_reader *reader)
{
	const uint8_t *text = reader->next;
	const uint8_t *end = bytes_left(reader) ? memchr(text, '\0', bytes_left(reader)) : NULL;
	if (!end) {
		get_failure(reader);
		return "";
	}
	reader->next = end + 1;
	return (const char *)text;
}
