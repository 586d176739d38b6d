#include "binary/build_id.h"

#include <stdio.h>
#include <string.h>
#include <xxhash.h>

#include "base/macros.h"
#include "binary/elf_file.h"

struct build_id build_id_from_bytes(const void *bytes, size_t size)
{
	struct build_id id = { .size = (uint8_t)MIN(size, (size_t)BUILD_ID_CAPACITY) };
	memcpy(id.bytes, bytes, id.size);
	return id;
}

struct build_id build_id_or_hash(const struct elf_file *file)
{
	if (file->build_id.size)
		return file->build_id;
	size_t size = 0;
	const char *contents = elf_rawfile(file->elf, &size);
	XXH128_canonical_t hash;
	XXH128_canonicalFromHash(&hash, XXH3_128bits(contents, contents ? size : 0));
	return build_id_from_bytes(hash.digest, sizeof(hash.digest));
}

bool build_id_matches(const struct elf_file *file, const struct build_id *id)
{
	struct build_id own = build_id_or_hash(file);
	return build_id_equals(&own, id);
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
