/*
 * An entry's strings and types, which its functions and lines refer to by stored ids. The id n is
 * record n - 1 of its shelf. Records are only ever added, so an old block stays valid as it is.
 */
#pragma once

#include "cache/archive.h"
#include "model/importer.h"

/* Brings what is asked for, and no more, into a table. */
struct dictionary_reader {
	const struct archive *archive;
	struct type_table *table;
	uint32_t *string_ids, *type_ids; /* in `table`, by stored id; 0 until read */
	uint8_t *depths;		 /* of the types that were read, by stored id */
	bool has_failed;
};

void dictionary_reader_init(struct dictionary_reader *reader, const struct archive *archive,
			    struct type_table *table);
void dictionary_reader_deinit(struct dictionary_reader *reader);
string_id dictionary_read_string(struct dictionary_reader *reader, uint32_t stored);
type_id dictionary_read_type(struct dictionary_reader *reader, uint32_t stored);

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
