#include "dwarf/containers.h"

#include "dwarf/unit_index.h"

typedef VECTOR(struct container) container_vector;

static bool starts_with(struct source_type *record, struct source_type *base, unsigned depth)
{
	enum { MAX_DEPTH = 8 };
	if (!source_type_is_record(record) || record->size < base->size || depth == MAX_DEPTH)
		return false;
	if (source_type_equal(record, base))
		return true;
	/* Reading only the first member spares converting all the unit's records. */
	die_for_each_child(child, &record->unaliased->die) {
		int tag = die_tag(child);
		if (tag == DW_TAG_member || tag == DW_TAG_inheritance)
			return !die_has(child, DW_AT_declaration) &&
			       starts_with(source_type_of(record->reader, child), base, depth + 1);
	}
	return false;
}

static void add_later_members(struct debug_reader *reader, struct die *record,
			      const struct source_type *part, container_vector *found)
{
	die_for_each_child(child, record) {
		struct die type;
		uint64_t offset;
		if (die_tag(child) == DW_TAG_member && die_reference(child, DW_AT_type, &type) &&
		    type.at == part->unaliased->die.at &&
		    die_number(child, DW_AT_data_member_location, &offset) && offset &&
		    offset < SOURCE_MAX_SIZE)
			vector_push(found, (struct container){ source_type_from_die(reader, record),
							       offset });
	}
}

static void add_header(struct debug_reader *reader, struct die *die, struct source_type *element,
		       container_vector *found)
{
	enum { MAX_HEADER_SIZE = 64 };
	if (die_number_or(die, DW_AT_byte_size, 0) > MAX_HEADER_SIZE)
		return;
	struct source_type *record = source_type_from_die(reader, die);
	uint32_t count;
	struct source_field *fields = source_type_fields(record, &count);
	struct source_type *last = count ? source_field_type(record, &fields[count - 1]) : NULL;
	if (last && last->kind == SOURCE_ARRAY && !last->size &&
	    source_type_equal(source_type_target(last), element))
		vector_push(found, (struct container){ record, fields[count - 1].offset });
}

const struct container *containers_of(struct debug_reader *reader, struct source_type *part,
				      bool is_anywhere, size_t *count)
{
	/* With LTO, a function's types are in another unit than its code. */
	const struct unit_index *unit = reader->unit->records.count ? reader->unit : unit_index_of(reader, &part->unaliased->die) ?: reader->unit;
	uint64_t key = map_mix((uintptr_t)part->unaliased + is_anywhere, (uintptr_t)unit);
	struct container *list = map_get_pointer(&reader->containers, key);
	if (!list) {
		CLEANUP(vector_deinit) container_vector found = { 0 };
		/* Converting a type can index other units, but leaves this one's list as it is. */
		vector_for_each(die, &unit->records) {
			if (die_number_or(die, DW_AT_byte_size, 0) <= part->size)
				continue;
			if (!source_type_is_record(part)) {
				add_header(reader, die, part, &found);
				continue;
			}
			struct source_type *record = source_type_from_die(reader, die);
			if (starts_with(record, part, 0))
				vector_push(&found, (struct container){ record, 0 });
			if (is_anywhere)
				add_later_members(reader, die, part, &found);
		}
		vector_push(&found, (struct container){ 0 });
		list = ARENA_COPY_VECTOR(&reader->arena, &found);
		map_put_pointer(&reader->containers, key, list);
	}
	for (*count = 0; list[*count].record;)
		++*count;
	return list;
}
