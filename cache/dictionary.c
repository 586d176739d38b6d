/*
 *	string = text
 *	type   = name size alignment kind language flags count member...
 *	member = name prefix suffix record offset-from-previous-end size alignment unit-size
 *		 bit-size bit-offset role flags
 */
#include "cache/dictionary.h"

#include "base/memory.h"

static unsigned pack_flags(bool first, bool second, bool third)
{
	return (first ? 1U : 0) | (second ? 2U : 0) | (third ? 4U : 0);
}

static void get_flags(struct byte_reader *bytes, bool *first, bool *second, bool *third)
{
	uint32_t flags = get_below(bytes, 8);
	*first = flags & 1;
	*second = flags & 2;
	*third = flags & 4;
}

static uint32_t fail(struct dictionary_reader *reader)
{
	reader->has_failed = true;
	return 0;
}

static string_id import_string(struct importer *importer, string_id stored)
{
	struct dictionary_reader *reader = (struct dictionary_reader *)importer;
	if (stored > reader->archive->record_counts[SHELF_STRINGS])
		return fail(reader);
	if (importer->string_ids[stored])
		return importer->string_ids[stored];
	struct byte_reader bytes = archive_record(reader->archive, SHELF_STRINGS, stored - 1);
	if (bytes.has_failed)
		return fail(reader);
	return importer->string_ids[stored] = string_table_intern_bytes(
		       &importer->table->strings, (const char *)bytes.next, bytes_left(&bytes));
}

static void get_member(struct dictionary_reader *reader, struct byte_reader *bytes,
		       uint64_t previous_end, struct member *member)
{
	member->name = importer_string(&reader->importer, get_word(bytes));
	member->prefix = importer_string(&reader->importer, get_word(bytes));
	member->suffix = importer_string(&reader->importer, get_word(bytes));
	member->record = get_word(bytes);
	member->offset = previous_end + get_difference(bytes);
	member->size = get_number(bytes);
	member->alignment = get_word(bytes);
	member->unit_size = get_word(bytes);
	member->bit_size = (uint16_t)get_below(bytes, UINT16_MAX + 1);
	member->bit_offset = (uint8_t)get_below(bytes, 8);
	member->role = (enum member_role)get_below(bytes, MEMBER_ROLE_COUNT);
	get_flags(bytes, &member->is_array, &member->has_explicit_alignment,
		  &member->is_declared_inline);
	member->is_embedded = get_below(bytes, 2);
}

static type_id read_type(struct dictionary_reader *reader, uint32_t stored, unsigned level)
{
	if (stored > reader->archive->record_counts[SHELF_TYPES] || level > TYPE_MAX_DEPTH + 1)
		return fail(reader);
	if (!stored || reader->importer.type_ids[stored] || reader->has_failed)
		return reader->importer.type_ids[stored];
	struct byte_reader bytes = archive_record(reader->archive, SHELF_TYPES, stored - 1);
	struct type type = { .name = importer_string(&reader->importer, get_word(&bytes)) };
	type.size = get_number(&bytes);
	type.alignment = get_word(&bytes);
	type.kind = (enum type_kind)get_below(&bytes, TYPE_KIND_COUNT);
	type.language = (enum language)get_below(&bytes, LANGUAGE_COUNT);
	get_flags(&bytes, &type.is_packed, &type.has_explicit_alignment, &type.is_named_by_typedef);
	type.member_count = get_count(&bytes);

	AUTO_FREE struct member *members = ALLOCATE(struct member, type.member_count);
	uint64_t end = 0;
	int depth = 0;
	for (struct member *member = members; member < members + type.member_count; member++) {
		get_member(reader, &bytes, end, member);
		end = member->offset + member->size;
		uint32_t inner = member->record;
		if (inner >= stored || bytes.has_failed)
			return fail(reader);
		member->record = read_type(reader, inner, level + 1);
		depth = inner ? MAX(depth, reader->depths[inner] + 1) : depth;
	}
	if (bytes.has_failed || reader->has_failed || depth > TYPE_MAX_DEPTH + 1)
		return fail(reader);
	reader->depths[stored] = (uint8_t)depth;
	return reader->importer.type_ids[stored] =
		       type_table_add(reader->importer.table, &type, members);
}

static type_id import_type(struct importer *importer, type_id stored)
{
	return read_type((struct dictionary_reader *)importer, stored, 0);
}

void dictionary_reader_init(struct dictionary_reader *reader, const struct archive *archive,
			    struct type_table *table)
{
	*reader = (struct dictionary_reader){
		.importer = {
			.table = table,
			.string_ids = ALLOCATE(string_id, archive->record_counts[SHELF_STRINGS] + 1),
			.type_ids = ALLOCATE(type_id, archive->record_counts[SHELF_TYPES] + 1),
			.import_string = import_string,
			.import_type = import_type,
		},
		.archive = archive,
		.depths = ALLOCATE(uint8_t, archive->record_counts[SHELF_TYPES] + 1),
	};
}

void dictionary_reader_deinit(struct dictionary_reader *reader)
{
	importer_deinit(&reader->importer);
	free(reader->depths);
}

bool dictionary_writer_init(struct dictionary_writer *writer, struct archive *archive,
			    const struct type_table *source)
{
	*writer = (struct dictionary_writer){ .archive = archive };
	importer_init(&writer->importer, &writer->stored, source);
	CLEANUP(dictionary_reader_deinit) struct dictionary_reader reader;
	dictionary_reader_init(&reader, archive, &writer->stored);
	for (uint32_t id = 1; id <= archive->record_counts[SHELF_STRINGS]; id++)
		if (importer_string(&reader.importer, id) != id)
			return false;
	for (uint32_t id = 1; id <= archive->record_counts[SHELF_TYPES]; id++)
		if (importer_type(&reader.importer, id) != id)
			return false;
	return true;
}

void dictionary_writer_deinit(struct dictionary_writer *writer)
{
	type_table_deinit(&writer->stored);
	importer_deinit(&writer->importer);
}

static void put_member(byte_vector *bytes, uint64_t previous_end, const struct member *member)
{
	put_number(bytes, member->name);
	put_number(bytes, member->prefix);
	put_number(bytes, member->suffix);
	put_number(bytes, member->record);
	put_difference(bytes, member->offset - previous_end);
	put_number(bytes, member->size);
	put_number(bytes, member->alignment);
	put_number(bytes, member->unit_size);
	put_number(bytes, member->bit_size);
	put_number(bytes, member->bit_offset);
	put_number(bytes, member->role);
	put_number(bytes, pack_flags(member->is_array, member->has_explicit_alignment,
				     member->is_declared_inline));
	put_number(bytes, member->is_embedded);
}

static void put_type(byte_vector *bytes, const struct type_table *table, type_id id)
{
	const struct type *type = type_table_type(table, id);
	put_number(bytes, type->name);
	put_number(bytes, type->size);
	put_number(bytes, type->alignment);
	put_number(bytes, type->kind);
	put_number(bytes, type->language);
	put_number(bytes, pack_flags(type->is_packed, type->has_explicit_alignment,
				     type->is_named_by_typedef));
	put_number(bytes, type->member_count);
	uint64_t end = 0;
	for (uint32_t i = 0; i < type->member_count; i++) {
		const struct member *member = &type_table_members(table, id)[i];
		put_member(bytes, end, member);
		end = member->offset + member->size;
	}
}

void dictionary_writer_finish(struct dictionary_writer *writer)
{
	struct archive *archive = writer->archive;
	const struct type_table *table = &writer->stored;
	while (archive->record_counts[SHELF_STRINGS] < table->strings.strings.count) {
		const char *text =
			type_table_text(table, archive->record_counts[SHELF_STRINGS] + 1);
		archive_append(archive, SHELF_STRINGS, text, strlen(text));
	}
	CLEANUP(vector_deinit) byte_vector bytes = { 0 };
	while (archive->record_counts[SHELF_TYPES] < table->types.count) {
		bytes.count = 0;
		put_type(&bytes, table, archive->record_counts[SHELF_TYPES] + 1);
		archive_append(archive, SHELF_TYPES, bytes.items, bytes.count);
	}
}
