#include "types/containers.h"

typedef VECTOR(struct container) container_vector;

static struct source_type *first_member_of(struct source_type *record)
{
	if (!record->has_first_member) {
		record->first_member = record->provider->operations->first_member(record);
		record->has_first_member = true;
	}
	return record->first_member;
}

static bool starts_with(struct source_type *record, struct source_type *base, unsigned depth)
{
	enum { MAX_DEPTH = 8 }; /* of first members; it also ends a damaged file's cycles */
	if (!source_type_is_record(record) || record->size < base->size || depth == MAX_DEPTH)
		return false;
	if (source_type_equal(record, base))
		return true;
	struct source_type *first = first_member_of(record->unaliased);
	return first && starts_with(first, base, depth + 1);
}

static void add_later_members(struct source_type *record, const struct source_type *part,
			      container_vector *found)
{
	CLEANUP(vector_deinit) member_offsets offsets = { 0 };
	record->provider->operations->find_members(record->unaliased, part->unaliased, &offsets);
	vector_for_each(offset, &offsets)
		if (*offset && *offset < SOURCE_MAX_SIZE)
			vector_push(found, (struct container){ record, *offset });
}

/* Adds the record if it is a short header before a flexible array of the element. */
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

/* The list ends with a null record. */
static struct container *find_containers(struct type_provider *provider, const void *unit,
					 struct source_type *part, bool is_anywhere)
{
	CLEANUP(vector_deinit) source_type_vector records = { 0 };
	CLEANUP(vector_deinit) container_vector found = { 0 };
	provider->operations->list_records(provider, unit, part->size, &records);
	vector_for_each(record, &records) {
		if (!source_type_is_record(part))
			add_header(*record, part, &found);
		else if (starts_with(*record, part, 0))
			vector_push(&found, (struct container){ *record, 0 });
		if (is_anywhere)
			add_later_members(*record, part, &found);
	}
	vector_push(&found, (struct container){ 0 });
	return ARENA_COPY_VECTOR(&provider->arena, &found);
}

const struct container *containers_of(struct type_provider *provider, struct source_type *part,
				      bool is_anywhere, size_t *count)
{
	const void *unit = PROVIDER_ASK(provider, unit_to_search, NULL, provider, part);
	uint64_t key = map_mix((uintptr_t)part->unaliased + is_anywhere, (uintptr_t)unit);
	struct container *list = map_get_pointer(&provider->containers, key);
	if (!list) {
		list = find_containers(provider, unit, part, is_anywhere);
		map_put_pointer(&provider->containers, key, list);
	}
	for (*count = 0; list[*count].record;)
		++*count;
	return list;
}

bool containers_are_a_family(struct type_provider *provider, struct source_type *base)
{
	enum { SMALLEST_FAMILY = 6 };
	size_t starting, all;
	containers_of(provider, base, false, &starting);
	if (starting < SMALLEST_FAMILY)
		return false;
	/* A lock or a list's link comes first in many records too, but later in as many. */
	containers_of(provider, base, true, &all);
	return all - starting < starting / 2;
}
