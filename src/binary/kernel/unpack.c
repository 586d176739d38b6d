/* The formats are in the kernel's Documentation/arch/x86/boot.rst and arch/arm64/booting.rst. */
#include "binary/kernel/unpack.h"

#include <archive.h>

#include "base/library.h"

enum {
	BZIMAGE_SETUP_SECTORS = 0x1f1,
	BZIMAGE_MAGIC = 0x202,
	BZIMAGE_PAYLOAD_OFFSET = 0x248,
	BZIMAGE_PAYLOAD_SIZE = 0x24c,
	SECTOR_SIZE = 512,
	ZBOOT_MAGIC = 4,
	ZBOOT_PAYLOAD_OFFSET = 8,
	ZBOOT_PAYLOAD_SIZE = 12,
	ARM64_MAGIC = 0x38,
	MAX_PAYLOAD_MB = 1024, /* x86-64 maps no larger kernel */
	READ_SIZE = 1 << 20,
};

static struct library libarchive = { "libarchive.so.13", .package = "libarchive13" };
#define ARCHIVE(function) LIBRARY_CALL(&libarchive, archive_##function)

static bool has_magic(const uint8_t *bytes, size_t size, size_t offset, const char *magic)
{
	return size >= offset + strlen(magic) && memcmp(bytes + offset, magic, strlen(magic)) == 0;
}

static bool is_bzimage(const uint8_t *bytes, size_t size)
{
	return size >= PACKED_HEADER_SIZE && has_magic(bytes, size, BZIMAGE_MAGIC, "HdrS");
}

static bool is_zboot(const uint8_t *bytes, size_t size)
{
	return size >= ZBOOT_PAYLOAD_SIZE + sizeof(uint32_t) && has_magic(bytes, size, 0, "MZ") &&
	       has_magic(bytes, size, ZBOOT_MAGIC, "zimg");
}

static bool is_gzip(const uint8_t *bytes, size_t size)
{
	return has_magic(bytes, size, 0, "\x1f\x8b");
}

bool is_arm64_image(const uint8_t *bytes, size_t size)
{
	return has_magic(bytes, size, ARM64_MAGIC, "ARM\x64");
}

bool is_packed(const uint8_t *bytes, size_t size)
{
	return !has_magic(bytes, size, 0, "\177ELF") &&
	       (is_bzimage(bytes, size) || is_zboot(bytes, size) || is_arm64_image(bytes, size) ||
		is_gzip(bytes, size) || has_magic(bytes, size, 0, "\3757zXZ") ||
		has_magic(bytes, size, 0, "\x28\xb5\x2f\xfd"));
}

static size_t word_at(const uint8_t *bytes, size_t offset)
{
	uint32_t word;
	memcpy(&word, bytes + offset, sizeof(word));
	return word;
}

static struct error *damaged(struct archive *reader)
{
	return error_create("it is cut short or damaged (%s)",
			    ARCHIVE(error_string)(reader) ?: "it cannot be decompressed");
}

static struct error *read_all(struct archive *reader, byte_vector *payload)
{
	struct archive_entry *entry;
	if (ARCHIVE(read_next_header)(reader, &entry) != ARCHIVE_OK)
		return damaged(reader);
	while (payload->count >> 20 < MAX_PAYLOAD_MB) {
		vector_reserve(payload, payload->count + READ_SIZE);
		la_ssize_t count =
			ARCHIVE(read_data)(reader, payload->items + payload->count, READ_SIZE);
		if (count <= 0)
			return count ? damaged(reader) : NULL;
		payload->count += (size_t)count;
	}
	return error_create("it holds over %d MB, which no kernel does", MAX_PAYLOAD_MB);
}

/* Bytes that are not compressed come out as they are. */
static struct error *decompress(const uint8_t *bytes, size_t size, byte_vector *payload)
{
	TRY(library_load(&libarchive));
	struct archive *reader = ARCHIVE(read_new)();
	ARCHIVE(read_support_filter_all)(reader);
	ARCHIVE(read_support_format_raw)(reader);
	struct error *error = ARCHIVE(read_open_memory)(reader, bytes, size) == ARCHIVE_OK
				      ? read_all(reader, payload)
				      : damaged(reader);
	ARCHIVE(read_free)(reader);
	return error;
}

static struct error *check_extent(size_t start, size_t length, size_t size)
{
	if (start > size || length > size - start || length <= sizeof(uint32_t))
		return error_create("it is cut short or damaged (its payload is not within it)");
	return NULL;
}

static struct error *unpack_bzimage(const uint8_t *bytes, size_t size, byte_vector *payload)
{
	size_t sectors = 1 + (size_t)bytes[BZIMAGE_SETUP_SECTORS];
	size_t start = sectors * SECTOR_SIZE + word_at(bytes, BZIMAGE_PAYLOAD_OFFSET);
	size_t length = word_at(bytes, BZIMAGE_PAYLOAD_SIZE);
	TRY(check_extent(start, length, size));
	/* The unpacked size comes last. It is part of gzip's stream, and follows the others. */
	size_t expected = word_at(bytes, start + length - sizeof(uint32_t));
	if (!is_gzip(bytes + start, length))
		length -= sizeof(uint32_t);
	TRY(decompress(bytes + start, length, payload));
	if (payload->count != expected)
		return error_create("it is damaged (its payload has %zu bytes, not %zu)",
				    payload->count, expected);
	return NULL;
}

struct error *unpack(const uint8_t *bytes, size_t size, byte_vector *payload)
{
	if (is_bzimage(bytes, size))
		return unpack_bzimage(bytes, size, payload);
	if (!is_zboot(bytes, size))
		return decompress(bytes, size, payload);
	size_t start = word_at(bytes, ZBOOT_PAYLOAD_OFFSET);
	size_t length = word_at(bytes, ZBOOT_PAYLOAD_SIZE);
	TRY(check_extent(start, length, size));
	return decompress(bytes + start, length, payload);
}
