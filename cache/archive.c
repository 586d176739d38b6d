#include "cache/archive.h"

#include <xxhash.h>
#include <zstd.h>

#include "base/memory.h"
#include "base/parallel.h"

enum {
	FORMAT_VERSION = 1,
	/* Large enough to compress well; small enough that one function unpacks in 0.1 ms. */
	BLOCK_TARGET_SIZE = 64 << 10,
	/* Twenty times the record of a function of a million instructions. */
	BLOCK_MAX_SIZE = 256 << 20,
	/* Higher levels save a tenth of the size, and take several times as long. */
	COMPRESSION_LEVEL = 1,
};

static const char magic[8] = "DTPROFC\n";

struct header {
	char magic[8];
	uint64_t version, fingerprint;
	struct cache_key key;
	uint32_t directory_size, directory_packed_size;
	uint64_t checksum; /* of the packed directory, seeded by the hash of the fields above */
};

struct cache_key cache_key_of(const void *description, size_t size)
{
	XXH128_canonical_t hash;
	XXH128_canonicalFromHash(&hash,
				 XXH3_128bits_withSeed(description, size, cache_fingerprint));
	struct cache_key key;
	memcpy(key.bytes, hash.digest, sizeof(key.bytes));
	return key;
}

static uint64_t header_checksum(const struct header *header, const uint8_t *directory)
{
	return XXH3_64bits_withSeed(directory, header->directory_packed_size,
				    XXH3_64bits(header, offsetof(struct header, checksum)));
}

void block_release(struct block *block)
{
	free(TAKE(block->bytes));
	free(TAKE(block->records));
}

void archive_deinit(struct archive *archive)
{
	for (enum shelf shelf = 0; shelf < SHELF_COUNT; shelf++) {
		vector_for_each(block, &archive->shelves[shelf]) {
			block_release(block);
			free(block->own_packed);
		}
		vector_deinit(&archive->shelves[shelf]);
		vector_deinit(&archive->open_blocks[shelf]);
	}
	free(archive->directory);
	*archive = (struct archive){ 0 };
}

static uint8_t *unpack(const uint8_t *packed, size_t packed_size, size_t size)
{
	if (size > BLOCK_MAX_SIZE || ZSTD_getFrameContentSize(packed, packed_size) != size)
		return NULL;
	AUTO_FREE uint8_t *bytes = memory_resize(NULL, size, 1);
	return ZSTD_decompress(bytes, size, packed, packed_size) == size ? TAKE(bytes) : NULL;
}

static bool read_blocks(struct archive *archive, const uint8_t *next, size_t room)
{
	struct byte_reader *reader = &archive->catalogue;
	for (uint32_t count = get_count(reader); count && !reader->has_failed; count--) {
		enum shelf shelf = get_below(reader, SHELF_COUNT);
		struct block block = { archive->record_counts[shelf], .packed = next };
		block.record_count = get_below(reader, BLOCK_TARGET_SIZE + 1);
		block.size = get_below(reader, BLOCK_MAX_SIZE + 1);
		block.packed_size = get_below(reader, room + 1);
		block.checksum = get_number(reader);
		if (!block.record_count || block.first_record + block.record_count >= INT32_MAX)
			return false;
		archive->record_counts[shelf] += block.record_count;
		next += block.packed_size;
		room -= block.packed_size;
		vector_push(&archive->shelves[shelf], block);
	}
	return !reader->has_failed && !room;
}

enum archive_state archive_read(struct archive *archive, const uint8_t *bytes, size_t size,
				const struct cache_key *key)
{
	struct header header;
	if (size < sizeof(header))
		return ARCHIVE_DAMAGED;
	memcpy(&header, bytes, sizeof(header));
	bytes += sizeof(header);
	size -= sizeof(header);
	if (memcmp(header.magic, magic, sizeof(magic)) != 0 ||
	    header.directory_packed_size > size ||
	    header.checksum != header_checksum(&header, bytes) ||
	    memcmp(&header.key, key, sizeof(*key)) != 0)
		return ARCHIVE_DAMAGED;
	if (header.version != FORMAT_VERSION || header.fingerprint != cache_fingerprint)
		return ARCHIVE_OTHER_VERSION;
	archive->directory = unpack(bytes, header.directory_packed_size, header.directory_size);
	if (!archive->directory)
		return ARCHIVE_DAMAGED;
	archive->catalogue =
		(struct byte_reader){ .next = archive->directory,
				      .end = archive->directory + header.directory_size };
	return read_blocks(archive, bytes + header.directory_packed_size,
			   size - header.directory_packed_size)
		       ? ARCHIVE_SOUND
		       : ARCHIVE_DAMAGED;
}

static bool block_is_intact(const struct block *block)
{
	return XXH3_64bits(block->packed, block->packed_size) == block->checksum;
}

bool archive_is_intact(const struct archive *archive)
{
	for (enum shelf shelf = 0; shelf < SHELF_COUNT; shelf++)
		vector_for_each(block, &archive->shelves[shelf])
			if (!block_is_intact(block))
				return false;
	return true;
}

struct block *archive_block_of(const struct archive *archive, enum shelf shelf, uint32_t number)
{
	if (number >= archive->record_counts[shelf])
		return NULL;
	struct block *blocks = archive->shelves[shelf].items;
	return &blocks[sorted_count_up_to(blocks, archive->shelves[shelf].count, sizeof(*blocks),
					  number) -
		       1];
}

void block_open(struct block *block)
{
	if (block->records)
		return;
	block->records = ALLOCATE(struct byte_reader, block->record_count);
	if (block_is_intact(block))
		block->bytes = unpack(block->packed, block->packed_size, block->size);
	struct byte_reader reader = { .has_failed = true };
	if (block->bytes)
		reader = (struct byte_reader){ block->bytes, block->bytes + block->size, false };
	for (uint32_t i = 0; i < block->record_count; i++) {
		uint32_t size = get_count(&reader);
		block->records[i] = reader;
		if (!reader.has_failed)
			block->records[i].end = reader.next += size;
	}
}

struct byte_reader archive_record(const struct archive *archive, enum shelf shelf, uint32_t number)
{
	struct block *block = archive_block_of(archive, shelf, number);
	if (!block)
		return (struct byte_reader){ .has_failed = true };
	block_open(block);
	return block->records[number - block->first_record];
}

static void close_block(struct archive *archive, enum shelf shelf)
{
	byte_vector *open = &archive->open_blocks[shelf];
	if (!open->count)
		return;
	struct block *block = vector_last(&archive->shelves[shelf]);
	block->bytes = open->items;
	block->size = (uint32_t)open->count;
	*open = (byte_vector){ 0 };
}

uint32_t archive_append(struct archive *archive, enum shelf shelf, const void *record, size_t size)
{
	byte_vector *open = &archive->open_blocks[shelf];
	if (!open->count)
		vector_push(&archive->shelves[shelf],
			    (struct block){ .first_record = archive->record_counts[shelf] });
	put_number(open, size);
	put_bytes(open, record, size);
	vector_last(&archive->shelves[shelf])->record_count++;
	if (open->count >= BLOCK_TARGET_SIZE)
		close_block(archive, shelf);
	return archive->record_counts[shelf]++;
}

static uint8_t *pack(const uint8_t *bytes, size_t size, uint32_t *packed_size)
{
	size_t room = ZSTD_compressBound(size);
	uint8_t *packed = memory_resize(NULL, room, 1);
	size_t written = ZSTD_compress(packed, room, bytes, size, COMPRESSION_LEVEL);
	if (ZSTD_isError(written))
		memory_exhausted();
	*packed_size = (uint32_t)written;
	return memory_resize(packed, written, 1);
}

static void pack_block(void *context, size_t item, unsigned worker)
{
	(void)worker;
	struct block *block = ((struct block **)context)[item];
	if (block->packed)
		return;
	block->packed = block->own_packed = pack(block->bytes, block->size, &block->packed_size);
	block->checksum = XXH3_64bits(block->packed, block->packed_size);
	block_release(block);
}

static void write_directory(const struct archive *archive, size_t block_count,
			    byte_vector *directory)
{
	put_number(directory, block_count);
	for (enum shelf shelf = 0; shelf < SHELF_COUNT; shelf++) {
		vector_for_each(block, &archive->shelves[shelf]) {
			put_number(directory, shelf);
			put_number(directory, block->record_count);
			put_number(directory, block->size);
			put_number(directory, block->packed_size);
			put_number(directory, block->checksum);
		}
	}
}

void archive_write(struct archive *archive, const struct cache_key *key,
		   const byte_vector *catalogue, unsigned threads, byte_vector *output)
{
	AUTO_VECTOR(struct block *) blocks = { 0 };
	for (enum shelf shelf = 0; shelf < SHELF_COUNT; shelf++) {
		close_block(archive, shelf);
		vector_for_each(block, &archive->shelves[shelf])
			vector_push(&blocks, block);
	}
	parallel_for(blocks.count, threads, pack_block, blocks.items);

	CLEANUP(vector_deinit) byte_vector directory = { 0 };
	write_directory(archive, blocks.count, &directory);
	put_bytes(&directory, catalogue->items, catalogue->count);
	struct header header = {
		.version = FORMAT_VERSION,
		.fingerprint = cache_fingerprint,
		.key = *key,
		.directory_size = (uint32_t)directory.count,
	};
	memcpy(header.magic, magic, sizeof(magic));
	AUTO_FREE uint8_t *packed =
		pack(directory.items, directory.count, &header.directory_packed_size);
	header.checksum = header_checksum(&header, packed);
	put_bytes(output, &header, sizeof(header));
	put_bytes(output, packed, header.directory_packed_size);
	vector_for_each(block, &blocks)
		put_bytes(output, (*block)->packed, (*block)->packed_size);
}
