#include "types/containers.h"

#include <string.h>
#include <strings.h>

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

/* The offset of the flexible array of the element that a short header ends in, or 0. */
static uint64_t header_size(struct source_type *record, struct source_type *element)
{
	enum { MAX_HEADER_SIZE = 64 };
	if (record->size > MAX_HEADER_SIZE)
		return 0;
	uint32_t count;
	struct source_field *fields = source_type_fields(record, &count);
	struct source_type *last = count ? source_field_type(record, &fields[count - 1]) : NULL;
	bool matches = last && last->kind == SOURCE_ARRAY && !last->size &&
		       source_type_equal(source_type_target(last), element);
	return matches ? fields[count - 1].offset : 0;
}

static bool is_header_name(const char *name, const char *buffer_name)
{
	size_t length = strlen(buffer_name);
	if (!name || strncasecmp(name, buffer_name, length) != 0)
		return false;
	const char *rest = name + length + (name[length] == '_');
	return strncasecmp(rest, "header", strlen("header")) == 0 ||
	       strncasecmp(rest, "hdr", strlen("hdr")) == 0;
}

/* Whether the record has the handle's name without its prefix, and starts with like members. */
static bool implements(struct source_type *record, struct source_type *handle)
{
	const char *own = strchr(handle->name, '_') + 1;
	size_t length = strlen(own) - text_ends_with(own, "_");
	if (!record->name || strlen(record->name) != length ||
	    strncmp(record->name, own, length) != 0)
		return false;
	uint32_t count, shown;
	struct source_field *fields = source_type_fields(record, &count);
	struct source_field *public = source_type_fields(handle, &shown);
	for (uint32_t i = 0; i < shown; i++)
		if (i == count || fields[i].offset != public[i].offset ||
		    source_field_size(record, &fields[i]) != source_field_size(handle, &public[i]))
			return false;
	return true;
}

bool containers_repeats(struct source_type *record, struct source_type *base)
{
	uint32_t count, shared;
	const struct source_field *fields = source_type_fields(record, &count);
	const struct source_field *common = source_type_fields(base, &shared);
	/* A single common member is a tag, which says that the record can be any of many. */
	bool repeats = shared > 1 && shared <= count;
	for (uint32_t i = 0; repeats && i < shared; i++)
		repeats = fields[i].offset == common[i].offset &&
			  strcmp(fields[i].name ?: "", common[i].name ?: "") == 0;
	return repeats;
}

/* Compares the first members before all others, since that is cheap and rules out most records. */
static bool extends_by_repeating(struct source_type *record, struct source_type *base)
{
	if (record->size <= base->size)
		return false;
	struct source_type *first = first_member_of(record->unaliased);
	struct source_type *common = first_member_of(base->unaliased);
	return first && common && source_type_equal(first, common) &&
	       containers_repeats(record, base);
}

enum search { SEARCH_STARTS, SEARCH_ANYWHERE, SEARCH_BY_NAME, SEARCH_REPEATS };

static void add_container(struct source_type *record, struct source_type *part, enum search search,
			  container_vector *found)
{
	if (search == SEARCH_REPEATS) {
		if (extends_by_repeating(record, part))
			vector_push(found, (struct container){ record, 0 });
	} else if (search == SEARCH_BY_NAME && source_type_is_record(part)) {
		if (implements(record, part))
			vector_push(found, (struct container){ record, 0 });
	} else if (search == SEARCH_BY_NAME) {
		if (is_header_name(record->name, part->buffer_name))
			vector_push(found, (struct container){ record, header_size(record, part) });
	} else if (!source_type_is_record(part)) {
		uint64_t offset = header_size(record, part);
		if (offset)
			vector_push(found, (struct container){ record, offset });
	} else if (starts_with(record, part, 0)) {
		vector_push(found, (struct container){ record, 0 });
	}
	if (search == SEARCH_ANYWHERE)
		add_later_members(record, part, found);
}

/* The list ends with a null record. */
static struct container *find_containers(struct type_provider *provider, const void *unit,
					 struct source_type *part, enum search search)
{
	CLEANUP(vector_deinit) source_type_vector records = { 0 };
	CLEANUP(vector_deinit) container_vector found = { 0 };
	provider->operations->list_records(provider, unit, part->size, &records);
	vector_for_each(record, &records)
		add_container(*record, part, search, &found);
	vector_push(&found, (struct container){ 0 });
	return ARENA_COPY_VECTOR(&provider->arena, &found);
}

static const struct container *look_up(struct type_provider *provider, struct source_type *part,
				       enum search search, size_t *count)
{
	const void *unit = PROVIDER_ASK(provider, unit_to_search, NULL, provider, part);
	const struct source_type *subject = search == SEARCH_BY_NAME ? part : part->unaliased;
	uint64_t key = map_mix((uintptr_t)subject + search, (uintptr_t)unit);
	struct container *list = map_get_pointer(&provider->containers, key);
	if (!list) {
		list = find_containers(provider, unit, part, search);
		map_put_pointer(&provider->containers, key, list);
	}
	for (*count = 0; list[*count].record;)
		++*count;
	return list;
}

const struct container *containers_of(struct type_provider *provider, struct source_type *part,
				      bool is_anywhere, size_t *count)
{
	return look_up(provider, part, is_anywhere ? SEARCH_ANYWHERE : SEARCH_STARTS, count);
}

const struct container *containers_repeating(struct type_provider *provider,
					     struct source_type *base, size_t *count)
{
	return look_up(provider, base, SEARCH_REPEATS, count);
}

const struct container *containers_named_after(struct type_provider *provider,
					       struct source_type *part, size_t *count)
{
	*count = 0;
	bool has_name = source_type_is_record(part) ? part->name && strchr(part->name, '_')
						    : part->buffer_name != NULL;
	return has_name ? look_up(provider, part, SEARCH_BY_NAME, count) : NULL;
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
