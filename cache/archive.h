/*
 * An entry's container: numbered records on shelves, in blocks that are compressed and checked one
 * by one. It does not know what the records mean.
 *
 *	entry     = header  zstd(directory)  zstd(block)...
 *	directory = count (shelf record-count size packed-size checksum)...  catalogue
 *	block     = (size record)...
 */
#pragma once

#include "cache/bytes.h"
#include "cache/key.h"

enum shelf {
	SHELF_STRINGS,
	SHELF_TYPES,
	SHELF_FUNCTIONS,
	SHELF_LINES,
	SHELF_DEFINITIONS,
	SHELF_COUNT
};

enum archive_state { ARCHIVE_SOUND, ARCHIVE_OTHER_VERSION, ARCHIVE_DAMAGED };

struct block {
	uint64_t first_record;
	uint32_t record_count;
	uint32_t size, packed_size;
	uint64_t checksum;
	const uint8_t *packed;
	uint8_t *own_packed;	     /* of a block that was made here */
	uint8_t *bytes;		     /* null until it is unpacked */
	struct byte_reader *records; /* likewise */
};

/* A zeroed archive is empty. */
struct archive {
	VECTOR(struct block) shelves[SHELF_COUNT];
	uint32_t record_counts[SHELF_COUNT];
	byte_vector open_blocks[SHELF_COUNT];
	uint8_t *directory;
	struct byte_reader catalogue; /* the owner's part of the directory */
};

void archive_deinit(struct archive *archive);

/* The bytes must outlast the archive. */
enum archive_state archive_read(struct archive *archive, const uint8_t *bytes, size_t size,
				const struct cache_key *key);
/* Checks every block's checksum. */
bool archive_is_intact(const struct archive *archive);

/* The block that holds the record, or null. */
struct block *archive_block_of(const struct archive *archive, enum shelf shelf, uint32_t number);
/* A reader that has failed if the block is damaged. Different blocks may be read at once. */
struct byte_reader archive_record(const struct archive *archive, enum shelf shelf, uint32_t number);
/* Unpacks the block now, in place of when a record is first read. */
void block_open(struct block *block);
/* Frees what reading the block's records has unpacked. */
void block_release(struct block *block);

/* Returns the record's number. It cannot be read back from this archive. */
uint32_t archive_append(struct archive *archive, enum shelf shelf, const void *record, size_t size);
void archive_write(struct archive *archive, const struct cache_key *key,
		   const byte_vector *catalogue, unsigned threads, byte_vector *output);
