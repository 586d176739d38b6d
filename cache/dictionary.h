/*
 * An entry's strings and types, which its functions and lines refer to by stored ids. The id n is
 * record n - 1 of its shelf. Records are only ever added, so an old block stays valid as it is.
 */
#pragma once

#include "cache/archive.h"
#include "model/importer.h"

/* An importer whose source is the archive. It reads only the records that are asked for. */
struct dictionary_reader {
	struct importer importer; /* first, so that its callbacks find the reader */
	const struct archive *archive;
	uint8_t *depths; /* of the types that were read, by stored id */
	bool has_failed;
};

void dictionary_reader_init(struct dictionary_reader *reader, const struct archive *archive,
			    struct type_table *table);
void dictionary_reader_deinit(struct dictionary_reader *reader);

/* Gives a table's strings and types their stored ids, and adds those that the entry lacks. */
struct dictionary_writer {
	struct archive *archive;
	struct type_table stored; /* its ids are the stored ids */
	struct importer importer; /* which gives them */
};

/* Reads the whole of the archive's dictionary; false if it is damaged. Deinit in either case. */
bool dictionary_writer_init(struct dictionary_writer *writer, struct archive *archive,
			    const struct type_table *source);
void dictionary_writer_deinit(struct dictionary_writer *writer);

/* Appends the new strings and types to the archive. */
void dictionary_writer_finish(struct dictionary_writer *writer);
