#include "cache/definitions.h"

enum { IN_DWZ_FILE = 1, IN_TYPES_SECTION = 2, FLAGS_END = 4 };
/* About a block's worth. */
enum { DEFINITIONS_A_RECORD = 4096 };

void definitions_put(struct archive *archive, const definition_vector *definitions)
{
	CLEANUP(vector_deinit) byte_vector record = { 0 };
	uint64_t key = 0;
	for (size_t i = 0; i < definitions->count; i++) {
		const struct definition *definition = &definitions->items[i];
		put_number(&record, definition->key - key);
		put_number(&record, definition->unit);
		put_number(&record, definition->die);
		put_number(&record,
			   (definition->is_in_dwz_file ? IN_DWZ_FILE : 0U) |
				   (definition->is_in_types_section ? IN_TYPES_SECTION : 0U));
		key = definition->key;
		if ((i + 1) % DEFINITIONS_A_RECORD == 0 || i + 1 == definitions->count) {
			archive_append(archive, SHELF_DEFINITIONS, record.items, record.count);
			record.count = 0;
		}
	}
}

static bool get_record(struct byte_reader bytes, definition_vector *definitions)
{
	while (!bytes.has_failed && bytes_left(&bytes)) {
		uint64_t previous = definitions->count ? vector_last(definitions)->key : 0;
		struct definition definition = { .key = previous + get_number(&bytes) };
		definition.unit = get_number(&bytes);
		definition.die = get_number(&bytes);
		uint32_t flags = get_below(&bytes, FLAGS_END);
		definition.is_in_dwz_file = flags & IN_DWZ_FILE;
		definition.is_in_types_section = flags & IN_TYPES_SECTION;
		if (definition.key < previous)
			return false;
		vector_push(definitions, definition);
	}
	return !bytes.has_failed;
}

bool definitions_get(const struct archive *archive, definition_vector *definitions)
{
	bool is_sound = true;
	vector_for_each(block, &archive->shelves[SHELF_DEFINITIONS]) {
		block_open(block);
		for (uint32_t i = 0; is_sound && i < block->record_count; i++)
			is_sound = get_record(block->records[i], definitions);
		block_release(block);
	}
	definitions_link(definitions);
	return is_sound;
}
