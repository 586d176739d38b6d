/* LEB128, the variable-length numbers of DWARF, exception tables, protobuf and the cache. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Of a 64-bit number, without padding. */
enum { LEB128_MAX_SIZE = 10 };

/*
 * Returns the address after the number. If the number runs past `end`, that is null and the value
 * is 0. Bits above the 64th are dropped, since DWARF allows any amount of padding.
 */
static inline const uint8_t *leb128_read(const uint8_t *at, const uint8_t *end, uint64_t *value)
{
	if (__builtin_expect(at < end && *at < 0x80, 1)) {
		*value = *at;
		return at + 1;
	}
	uint64_t bits = 0;
	for (size_t shift = 0; at < end; shift += 7) {
		bits |= shift < 64 ? (uint64_t)(*at & 0x7f) << shift : 0;
		if (*at++ < 0x80) {
			*value = bits;
			return at;
		}
	}
	*value = 0;
	return NULL;
}

/* As leb128_read(), with the sign extended to 64 bits. */
static inline const uint8_t *leb128_read_signed(const uint8_t *at, const uint8_t *end,
						uint64_t *value)
{
	const uint8_t *next = leb128_read(at, end, value);
	if (next && next[-1] & 0x40 && next - at < LEB128_MAX_SIZE)
		*value |= UINT64_MAX << 7 * (next - at);
	return next;
}

/* Returns the number of bytes written. */
static inline size_t leb128_write(uint8_t bytes[static LEB128_MAX_SIZE], uint64_t value)
{
	size_t size = 0;
	for (; value >= 0x80; value >>= 7)
		bytes[size++] = (uint8_t)(value | 0x80);
	bytes[size++] = (uint8_t)value;
	return size;
}
