#include "flow/resolve/locate.h"

#include <string.h>

#include "base/memory.h"
#include "flow/resolve/unions.h"

/* Unions in unions multiply the paths. */
enum { MAX_VISITS = 1024 };

/* Most functions search for fewer members. A memo that is full starts again. */
enum { REMEMBERED_SEARCHES = 512 };

struct remembered_search {
	bool is_found;
	struct member_path path;
};

/* Searches fill the array from its start, so a small function stays in a few warm cache lines. */
struct search_memo {
	struct map by_key;
	struct remembered_search searches[REMEMBERED_SEARCHES];
};

struct search {
	const struct probe *probe;
	unsigned visits;
};

static bool descend(struct search *search, struct member_path *path, struct source_type *type,
		    uint64_t offset);

static bool reach_scalar(const struct probe *probe, struct member_path *path,
			 struct source_type *type, uint64_t offset)
{
	/* No code reads the middle of a pointer. */
	if (!type->is_incomplete &&
	    (offset >= type->size || (offset && type->kind == SOURCE_POINTER)))
		return false;
	path->leaf = type;
	path->content = offset ? NULL : type;
	if (type->is_incomplete)
		path->fit = FIT_EXACT;
	else if (type->size == 1 && probe->size > 1 && path->is_in_array)
		path->fit = FIT_STORAGE;
	else if (offset || probe->size < type->size)
		path->fit = FIT_PART;
	else
		path->fit = probe->size == type->size ? FIT_EXACT : FIT_SEVERAL;
	return true;
}

static bool enter_array(struct search *search, struct member_path *path, struct source_type *array,
			uint64_t offset)
{
	struct source_type *element = source_type_target(array);
	if (!element->size)
		return false;
	uint64_t stride = search->probe->index.stride;
	enum index_fit fit = INDEX_FITS_NO_ARRAY;
	if (stride && stride % element->size == 0 &&
	    (stride < array->size || array->size <= element->size))
		fit = stride == element->size ? INDEX_FITS_EXACTLY : INDEX_FITS;
	else if (stride && element->size % stride == 0)
		fit = INDEX_FITS_LOOSELY;
	if (fit) {
		path->index_fit = MAX(path->index_fit, fit);
		path->element = offset / element->size;
		path->element_count = array->size / element->size;
		path->offset -= path->element * element->size;
	}
	path->is_in_array = true;
	return descend(search, path, element, offset % element->size);
}

/* A compiler may load a whole word of bit-fields for one in its last byte. */
static struct source_field *chosen_bit_field(const struct probe *probe, struct source_type *record,
					     struct source_field *first, uint64_t offset)
{
	uint32_t count;
	const struct source_field *end = source_type_fields(record, &count);
	end += count;
	for (struct source_field *field = first;
	     probe->chosen_bits && record->kind == SOURCE_STRUCT && field < end &&
	     field->offset < offset + probe->size;
	     field++)
		if (field->bit_size && field_has_chosen_bits(field, offset, probe->chosen_bits))
			return field;
	return first;
}

static bool enter_field(struct search *search, struct member_path *path, struct source_type *record,
			struct source_field *field, uint64_t offset)
{
	if (field->bit_size)
		field = chosen_bit_field(search->probe, record, field, offset);
	struct source_type *type = source_field_type(record, field);
	path->levels[path->depth++] = (struct level){ record, field };
	path->is_in_array = false;
	if (!field->bit_size)
		return descend(search, path, type, offset - field->offset);
	path->leaf = type;
	path->content = NULL;
	path->fit = search->probe->size <= MAX(type->size, sizeof(int)) ? FIT_EXACT : FIT_SEVERAL;
	return true;
}

static bool enter_record(struct search *search, struct member_path *path,
			 struct source_type *record, uint64_t offset)
{
	struct source_field *field, *end = layout_fields_near(record, offset, &field);
	if (end - field == 1)
		return layout_field_covers(record, field, offset) &&
		       enter_field(search, path, record, field, offset);

	struct union_choice choice;
	union_choice_init(&choice, search->probe, record, offset, path->depth);
	for (; field < end; field++) {
		struct member_path arm;
		member_path_copy(&arm, path);
		if (layout_field_covers(record, field, offset) &&
		    enter_field(search, &arm, record, field, offset))
			union_choice_add(&choice, &arm);
	}
	return union_choice_finish(&choice, path);
}

static bool descend(struct search *search, struct member_path *path, struct source_type *type,
		    uint64_t offset)
{
	if (++search->visits > MAX_VISITS || path->depth == MAX_NESTING)
		return false;
	const struct type_idioms *idioms = search->probe->idioms;
	struct source_type *stored =
		idioms && idioms->type_stored_in ? idioms->type_stored_in(type) : NULL;
	if (stored && stored->size) {
		path->root = type = stored;
		path->offset = offset %= stored->size;
		path->root_depth = path->depth;
	}
	for (size_t i = 0; i < search->probe->hint_count; i++) {
		const struct claim *hint = &search->probe->hints[i];
		if (hint->offset == (int64_t)offset && source_type_equal(hint->type, type)) {
			path->hints_passed++;
			break;
		}
	}
	if (type->kind == SOURCE_ARRAY)
		return enter_array(search, path, type, offset);
	if (source_type_is_record(type) && !type->is_incomplete)
		return enter_record(search, path, type, offset);
	return reach_scalar(search->probe, path, type, offset);
}

static bool search_from_root(struct member_path *path, struct source_type *type, uint64_t offset,
			     const struct probe *probe)
{
	static const struct member_path empty;
	member_path_copy(path, &empty);
	path->root = type;
	path->offset = offset;
	struct search search = { probe, 0 };
	if (type->is_incomplete || !descend(&search, path, type, offset))
		return false;
	if (path->root_depth) {
		if (path->alternatives.level < path->root_depth)
			path->alternatives.count = 0;
		path->alternatives.level -= path->root_depth;
		path->depth -= path->root_depth;
		memmove(path->levels, path->levels + path->root_depth,
			path->depth * sizeof(struct level));
	}
	return true;
}

struct search_memo *search_memo_create(void)
{
	return ALLOCATE(struct search_memo, 1);
}

void search_memo_destroy(struct search_memo *memo)
{
	map_deinit(&memo->by_key);
	free(memo);
}

void search_memo_clear(struct search_memo *memo)
{
	map_clear(&memo->by_key);
}

/* The search sees no more of the probe than the key holds, so its answer fits all with that key. */
static const struct remembered_search *recall(struct source_type *type, uint64_t offset,
					      const struct probe *probe)
{
	struct search_memo *memo = probe->memo;
	uint64_t access = (uint64_t)probe->size << 16 | (uint64_t)probe->data << 8 | probe->uses;
	uint64_t key =
		map_mix(map_mix(map_mix((uintptr_t)type, offset), probe->index.stride), access);
	struct remembered_search *search = map_get_pointer(&memo->by_key, key);
	if (search)
		return search;
	if (memo->by_key.count == REMEMBERED_SEARCHES)
		search_memo_clear(memo);
	search = &memo->searches[memo->by_key.count];
	map_put_pointer(&memo->by_key, key, search);
	struct probe plain = { .size = probe->size,
			       .data = probe->data,
			       .uses = probe->uses,
			       .index.stride = probe->index.stride,
			       .idioms = probe->idioms };
	search->is_found = search_from_root(&search->path, type, offset, &plain);
	return search;
}

bool locate_member(struct member_path *path, struct source_type *type, uint64_t offset,
		   const struct probe *probe)
{
	bool has_more_evidence =
		probe->chosen_bits || probe->hint_count || probe->content_count || probe->inference;
	if (!probe->memo || has_more_evidence || !source_type_is_record(type))
		return search_from_root(path, type, offset, probe);
	const struct remembered_search *search = recall(type, offset, probe);
	member_path_copy(path, &search->path);
	return search->is_found;
}
