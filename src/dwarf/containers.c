#include "types/containers.h"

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

static void add_later_members(struct source_type *record, const struct source_type *part,
			      container_vector *found)
{
	die_for_each_child(child, &record->unaliased->die) {
		struct die type;
		uint64_t offset;
		if (die_tag(child) == DW_TAG_member && die_reference(child, DW_AT_type, &type) &&
		    type.at == part->unaliased->die.at &&
		    die_number(child, DW_AT_data_member_location, &offset) && offset &&
		    offset < SOURCE_MAX_SIZE)
			vector_push(found, (struct container){ record, offset });
	}
}

static void add_header(struct source_type *record, struct source_type *element,
		       container_vector *found)
{
	enum { MAX_HEADER_SIZE = 64 };
	if (record->size > MAX_HEADER_SIZE)
		return;
	uint32_t count;
	struct source_field *fields = source_type_fields(record, &count);
	struct source_type *last = count ? source_field_type(record, &fields[count - 1]) : NULL;
	if (last && last->kind == SOURCE_ARRAY && !last->size &&
	    source_type_equal(source_type_target(last), element))
		vector_push(found, (struct container){ record, fields[count - 1].offset });
}

struct query {
	struct debug_reader *reader;
	struct source_type *part;
	bool is_anywhere;
	container_vector found;
};

/* `named` is the record's DIE, or that of its typedef. Code can cast to no other record. */
static void try_record(struct query *query, struct die *named, const struct die *die)
{
	struct source_type *part = query->part;
	if (die_number_or(die, DW_AT_byte_size, 0) <= part->size)
		return;
	struct source_type *record = source_type_from_die(query->reader, named);
	if (!source_type_is_record(part))
		add_header(record, part, &query->found);
	else if (starts_with(record, part, 0))
		vector_push(&query->found, (struct container){ record, 0 });
	if (query->is_anywhere)
		add_later_members(record, part, &query->found);
}

/* Converting a type can index other units, but leaves this one's lists as they are. */
static void try_records(struct query *query, const struct unit_index *unit)
{
	vector_for_each(record, &unit->records)
		if (die_name(record))
			try_record(query, record, record);
	vector_for_each(alias, &unit->typedefs) {
		struct die record;
		if (die_type(alias, &record) && die_is_record(&record) && !die_name(&record))
			try_record(query, alias, &record);
	}
}

const struct container *containers_of(struct debug_reader *reader, struct source_type *part,
				      bool is_anywhere, size_t *count)
{
	/* With LTO, a function's types are in another unit than its code. */
	const struct unit_index *unit = reader->unit->records.count ? reader->unit : unit_index_of(reader, &part->unaliased->die) ?: reader->unit;
	uint64_t key = map_mix((uintptr_t)part->unaliased + is_anywhere, (uintptr_t)unit);
	struct container *list = map_get_pointer(&reader->containers, key);
	if (!list) {
		struct query query = { reader, part, is_anywhere, { 0 } };
		try_records(&query, unit);
		vector_push(&query.found, (struct container){ 0 });
		list = ARENA_COPY_VECTOR(&reader->arena, &query.found);
		vector_deinit(&query.found);
		map_put_pointer(&reader->containers, key, list);
	}
	for (*count = 0; list[*count].record;)
		++*count;
	return list;
}

bool containers_are_a_family(struct debug_reader *reader, struct source_type *base)
{
	enum { SMALLEST_FAMILY = 6 };
	size_t starting, all;
	containers_of(reader, base, false, &starting);
	if (starting < SMALLEST_FAMILY)
		return false;
	/* A lock or a list's link comes first in many records too, but later in as many. */
	containers_of(reader, base, true, &all);
	return all - starting < starting / 2;
}
