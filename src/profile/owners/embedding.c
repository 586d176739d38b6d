#include "profile/owners/embedding.h"

#include <inttypes.h>
#include <string.h>

/* Unions of unions can put any number of members at one offset. */
enum { MAX_VISITED_RECORDS = 1024 };

/* How well a way through the members suits what is sought. A better fit is greater. */
enum fit { FIT_NONE, FIT_LOOSE, FIT_EXACT };

struct search {
	const struct type_table *table;
	type_id record; /* what is sought; TYPE_NONE for bytes */
	uint32_t size;
	enum extent extent;
	unsigned budget;
};

static const char *name_without_tag(const struct type_table *table, type_id id)
{
	const char *name = type_table_name(table, id);
	if (text_starts_with(name, "struct ") || text_starts_with(name, "union "))
		return strchr(name, ' ') + 1;
	return name;
}

/* Compilers and languages spell types differently, so a library's may have another identity. */
static bool is_same_record(const struct type_table *table, type_id left, type_id right)
{
	if (left == right)
		return true;
	const struct type *a = type_table_type(table, left), *b = type_table_type(table, right);
	if (a->size != b->size || a->member_count != b->member_count ||
	    strcmp(name_without_tag(table, left), name_without_tag(table, right)) != 0)
		return false;
	const struct member *first = type_table_members(table, left);
	const struct member *second = type_table_members(table, right);
	for (uint32_t i = 0; i < a->member_count; i++)
		if (first[i].name != second[i].name || first[i].offset != second[i].offset)
			return false;
	return true;
}

static bool holds(const struct type_table *table, const struct member *member, uint64_t offset)
{
	if (offset < member->offset || member->role == MEMBER_VIRTUAL_BASE || member->bit_size ||
	    (member->record && !type_table_type(table, member->record)->member_count))
		return false;
	return offset - member->offset < member->size || (member->is_array && !member->size);
}

/*
 * A pointer to a struct is also one to its first member, so a buffer that starts there can be
 * either. A string lies in its array, and so do most bytes of a struct that is mostly that array.
 */
static bool starts_buffer(const struct search *search, const struct type *record,
			  const struct member *member, struct embedding *found)
{
	if (record->member_count == 1)
		return true;
	if (search->extent == EXTENT_STRING)
		return member->record || member->is_array;
	if (record->kind == TYPE_UNION || !member->is_array || member->size <= record->size / 2)
		return false;
	found->is_guessed = true;
	return true;
}

static enum fit search_record(struct search *search, type_id id, uint64_t offset,
			      struct embedding *found);

static enum fit search_member(struct search *search, const struct member *member, uint64_t offset,
			      struct embedding *found)
{
	offset -= member->offset;
	found->has_array |= member->is_array;
	if (member->is_array && member->unit_size)
		offset %= member->unit_size;
	if (member->record)
		return search_record(search, member->record, offset, found);
	if (search->record)
		return FIT_NONE;
	found->is_scalar = !member->is_array;
	if (search->extent == EXTENT_EXACT)
		return !member->is_array && !offset && member->size == search->size ? FIT_EXACT
										    : FIT_LOOSE;
	return member->is_array ? FIT_EXACT : FIT_LOOSE;
}

static enum fit search_record(struct search *search, type_id id, uint64_t offset,
			      struct embedding *found)
{
	if (search->record && !offset && is_same_record(search->table, id, search->record))
		return FIT_EXACT;
	if (!search->budget || found->depth == TYPE_MAX_DEPTH)
		return FIT_NONE;
	search->budget--;
	const struct type *record = type_table_type(search->table, id);
	const struct member *members = type_table_members(search->table, id);
	const struct embedding here = *found;
	enum fit best = FIT_NONE;
	for (uint32_t i = 0; i < record->member_count && members[i].offset <= offset; i++) {
		if (!holds(search->table, &members[i], offset))
			continue;
		struct embedding way = here;
		if (search->extent != EXTENT_EXACT && !offset &&
		    !starts_buffer(search, record, &members[i], &way))
			continue;
		way.numbers[way.depth++] = i;
		enum fit fit = search_member(search, &members[i], offset, &way);
		if (!fit || (fit < best && record->kind == TYPE_UNION))
			continue;
		/* In a struct, a later member can lie in the padding at a base class's end. */
		bool ties = fit == best && record->kind == TYPE_UNION;
		*found = ties ? here : way;
		found->is_short |= ties;
		best = fit;
	}
	return best || search->record || offset >= record->size ? best : FIT_LOOSE;
}

bool embedding_of_record(const struct type_table *table, type_id outer, uint64_t offset,
			 type_id inner, struct embedding *found)
{
	*found = (struct embedding){ 0 };
	struct search search = { .table = table, .record = inner, .budget = MAX_VISITED_RECORDS };
	return search_record(&search, outer, offset, found) != FIT_NONE;
}

bool embedding_of_bytes(const struct type_table *table, type_id outer, uint64_t offset,
			uint32_t size, enum extent extent, struct embedding *found)
{
	*found = (struct embedding){ 0 };
	struct search search = { table, TYPE_NONE, size, extent, MAX_VISITED_RECORDS };
	return search_record(&search, outer, offset, found) != FIT_NONE;
}

void embedding_describe(const struct type_table *table, type_id outer,
			const struct embedding *embedding, struct text *path, struct text *route)
{
	for (unsigned i = 0; i < embedding->depth; i++) {
		const struct member *member =
			&type_table_members(table, outer)[embedding->numbers[i]];
		outer = member->record;
		text_append_format(route, "%s%" PRIu32, i ? "." : "", embedding->numbers[i]);
		if (member->name == STRING_EMPTY)
			continue;
		const char *name = type_table_text(table, member->name);
		text_append(path, path->length ? "." : "");
		text_append_bytes(path, name, strcspn(name, "<"));
		/* The declaration ends in one pair of brackets for each dimension. */
		const char *suffix = type_table_text(table, member->suffix);
		for (; member->is_array && *suffix == '['; suffix += *suffix == ']') {
			text_append(path, "[]");
			suffix = strchrnul(suffix, ']');
		}
	}
}
