/* Reading DWARF's numbers from bytes that may end too soon. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* A read past the end gives zero, and leaves `at` null. */
struct scanner {
	const uint8_t *at, *end;
};

static inline const uint8_t *take(struct scanner *scanner, uint64_t size)
{
	const uint8_t *bytes =
		scanner->at && size <= (uint64_t)(scanner->end - scanner->at) ? scanner->at : NULL;
	scanner->at = bytes ? bytes + size : NULL;
	return bytes;
}

static inline uint64_t take_fixed(struct scanner *scanner, size_t size)
{
	const uint8_t *bytes = take(scanner, size);
	uint64_t value = 0;
	if (bytes)
		memcpy(&value, bytes, size);
	return value;
}

static inline uint64_t take_varying(struct scanner *scanner, bool is_signed)
{
	uint64_t value = 0, byte = 0x80;
	unsigned shift = 0;
	for (; byte & 0x80 && shift < 64; shift += 7) {
		byte = take_fixed(scanner, 1);
		value |= (byte & 0x7f) << shift;
	}
	return is_signed && byte & 0x40 && shift < 64 ? value | UINT64_MAX << shift : value;
}
