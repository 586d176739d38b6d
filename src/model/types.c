#include "model/types.h"

#include "base/memory.h"

void type_table_deinit(struct type_table *table)
{
	string_table_deinit(&table->strings);
	vector_deinit(&table->types);
	vector_deinit(&table->members);
	map_deinit(&table->ids);
}

static uint64_t hash_text(const struct type_table *table, string_id id)
{
	return id ? map_hash_string(type_table_text(table, id)) : 0;
}

static uint64_t hash_member(const struct type_table *table, const struct member *member,
			    uint64_t previous)
{
	const uint64_t parts[] = {
		previous,
		hash_text(table, member->name),
		hash_text(table, member->prefix),
		hash_text(table, member->suffix),
		member->record ? type_table_type(table, member->record)->identity : 0,
		member->offset,
		member->size,
		member->alignment,
		member->unit_size,
		member->bit_size,
		member->bit_offset,
		member->role,
		member->is_array,
		member->has_explicit_alignment,
		member->is_declared_inline,
		member->is_embedded,
	};
	return map_hash(parts, sizeof(parts));
}

static uint64_t hash_type(const struct type_table *table, const struct type *type,
			  const struct member *members)
{
	const uint64_t parts[] = {
		hash_text(table, type->name),
		type->size,
		type->alignment,
		type->kind,
		type->language,
		type->is_packed,
		type->has_explicit_alignment,
		type->is_named_by_typedef,
	};
	uint64_t hash = map_hash(parts, sizeof(parts));
	for (uint32_t i = 0; i < type->member_count; i++)
		hash = hash_member(table, &members[i], hash);
	return hash;
}

type_id type_table_append(struct type_table *table, struct type type, const struct member *members)
{
	type.first_member = (uint32_t)table->members.count;
	vector_reserve(&table->members, table->members.count + type.member_count);
	for (uint32_t i = 0; i < type.member_count; i++)
		vector_push(&table->members, members[i]);
	vector_push(&table->types, type);
	map_put(&table->ids, type.identity, table->types.count);
	return (type_id)table->types.count;
}

type_id type_table_add(struct type_table *table, const struct type *type,
		       const struct member *members)
{
	struct type added = *type;
	added.identity = hash_type(table, type, members);
	return (type_id)map_get(&table->ids, added.identity)
		       ?: type_table_append(table, added, members);
}
