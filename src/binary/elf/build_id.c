#include "binary/elf/build_id.h"

#include <stdio.h>
#include <string.h>

#include "base/macros.h"

struct build_id build_id_from_bytes(const void *bytes, size_t size)
{
	struct build_id id = { .size = (uint8_t)MIN(size, (size_t)BUILD_ID_CAPACITY) };
	memcpy(id.bytes, bytes, id.size);
	return id;
}

bool build_id_equals(const struct build_id *left, const struct build_id *right)
{
	/* Older recordings pad a short id with zeros, and do not give its size. */
	struct build_id padded_left = build_id_from_bytes(left->bytes, left->size);
	struct build_id padded_right = build_id_from_bytes(right->bytes, right->size);
	return left->size && right->size &&
	       memcmp(padded_left.bytes, padded_right.bytes, BUILD_ID_CAPACITY) == 0;
}

struct build_id_text build_id_format(const struct build_id *id)
{
	struct build_id_text text = { 0 };
	for (size_t i = 0; i < id->size && i < BUILD_ID_CAPACITY; i++)
		snprintf(&text.digits[2 * i], 3, "%02x", id->bytes[i]);
	return text;
}
