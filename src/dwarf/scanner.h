/* Reading DWARF's numbers from bytes that may end too soon. */
#pragma once

#include <stdint.h>
#include <string.h>

#include "base/leb128.h"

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

static inline uint64_t take_uleb128(struct scanner *scanner)
{
	uint64_t value = 0;
	if (scanner->at)
		scanner->at = leb128_read(scanner->at, scanner->end, &value);
	return value;
}

static inline uint64_t take_sleb128(struct scanner *scanner)
{
	uint64_t value = 0;
	if (scanner->at)
		scanner->at = leb128_read_signed(scanner->at, scanner->end, &value);
	return value;
}
