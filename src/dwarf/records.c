#include "dwarf/records.h"

#include <string.h>

#include "dwarf/source_type.h"
#include "dwarf/type_name.h"

static bool is_named(struct debug_reader *reader, struct die *alias, const char *name)
{
	const char *own = die_name(alias);
	if (!own || !text_ends_with(name, own))
		return false;
	AUTO_TEXT scoped = { 0 };
	type_name_scoped(reader, alias, &scoped);
	return strcmp(own, name) == 0 || strcmp(text_string(&scoped), name) == 0;
}

struct source_type *debug_record_of_typedef(struct type_provider *provider, uint64_t address,
					    const char *name)
{
	struct debug_reader *reader = debug_reader_of(provider);
	const struct unit_index *unit = debug_reader_enter(reader, address);
	/* With LTO, a function's types are in another unit than its code. */
	struct die function, origin;
	if (unit && debug_reader_function_die(reader, address, &function) &&
	    die_reference(&function, DW_AT_abstract_origin, &origin))
		unit = debug_reader_unit_of(reader, &origin);
	if (!unit)
		return NULL;
	vector_for_each(alias, &unit->typedefs) {
		if (!is_named(reader, alias, name))
			continue;
		struct source_type *type = source_type_from_die(reader, alias);
		if (type->kind == SOURCE_POINTER)
			type = source_type_target(type);
		if (source_type_is_record(type))
			return type;
	}
	return NULL;
}

const void *debug_unit_to_search(struct type_provider *provider, struct source_type *part)
{
	struct debug_reader *reader = debug_reader_of(provider);
	if (reader->unit->records.count)
		return reader->unit;
	/* With LTO, the function's own unit has no types. */
	return debug_reader_unit_of(reader, type_die(part->unaliased)) ?: reader->unit;
}

/* A list's DIEs lie far apart, so each would wait for memory. */
static void prefetch_ahead(const struct die *die, const struct die *last)
{
	enum { DIES_AHEAD = 8 }; /* about as many loads as a processor has under way */
	__builtin_prefetch(die[MIN(last - die, DIES_AHEAD)].at);
}

static void add_named(struct unit_index *index, const struct die *name, const struct die *record)
{
	vector_push(&index->named_records,
		    (struct sized_die){ die_number_or(record, DW_AT_byte_size, 0), *name });
}

static void find_named_records(struct unit_index *index)
{
	index->has_named_records = true;
	vector_for_each(record, &index->records) {
		prefetch_ahead(record, vector_last(&index->records));
		if (die_has(record, DW_AT_byte_size) && die_name(record))
			add_named(index, record, record);
	}
	vector_for_each(alias, &index->typedefs) {
		prefetch_ahead(alias, vector_last(&index->typedefs));
		struct die record;
		if (die_type(alias, &record) && die_is_record(&record) && !die_name(&record))
			add_named(index, alias, &record);
	}
}

/* Converting a type can index other units, but leaves this one's lists as they are. */
void debug_list_records(struct type_provider *provider, const void *unit, uint64_t size,
			source_type_vector *records)
{
	struct unit_index *index = (struct unit_index *)unit;
	/* Go does not cast a pointer to a struct that contains its target. */
	if (index->language == LANGUAGE_GO)
		return;
	if (!index->has_named_records)
		find_named_records(index);
	vector_for_each(record, &index->named_records)
		if (record->size > size)
			vector_push(records,
				    source_type_from_die(debug_reader_of(provider), &record->die));
}

struct source_type *debug_first_member(struct source_type *record)
{
	die_for_each_child(child, type_die(record)) {
		int tag = die_tag(child);
		if (tag == DW_TAG_member || tag == DW_TAG_inheritance)
			return die_has(child, DW_AT_declaration)
				       ? NULL
				       : source_type_of(type_reader(record), child);
	}
	return NULL;
}

void debug_find_members(struct source_type *record, const struct source_type *type,
			member_offsets *offsets)
{
	die_for_each_child(child, type_die(record)) {
		struct die declared;
		uint64_t offset;
		if (die_tag(child) == DW_TAG_member &&
		    die_reference(child, DW_AT_type, &declared) &&
		    declared.at == type_die(type)->at &&
		    die_number(child, DW_AT_data_member_location, &offset))
			vector_push(offsets, offset);
	}
}
