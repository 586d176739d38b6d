#include "profile/owners/nodes.h"

#include "base/memory.h"
#include "model/library_names.h"
#include "model/spelling.h"

struct holder {
	type_id type; /* TYPE_NONE if two types hold the part */
	uint32_t number;
};

void node_parts_deinit(struct node_parts *parts)
{
	map_deinit(&parts->seen);
	map_deinit(&parts->holders);
	arena_deinit(&parts->arena);
}

static uint64_t key_of(const struct type_table *table, type_id type)
{
	return map_mix((uintptr_t)table, type);
}

static enum node_role role_of(const struct type_table *table, type_id type)
{
	if (!type || type_table_type(table, type)->kind != TYPE_STRUCT ||
	    !library_class_is_private(type_table_name(table, type)))
		return NOT_OF_NODE;
	AUTO_TEXT name = { 0 };
	spelling_append(&name, type_table_name(table, type));
	return library_node_role(text_string(&name));
}

void node_parts_learn(struct node_parts *parts, const struct type_table *table, type_id type)
{
	if (map_get(&parts->seen, key_of(table, type)))
		return;
	map_put(&parts->seen, key_of(table, type), true);
	if (role_of(table, type) == NOT_OF_NODE)
		return;
	for (uint32_t i = 0; i < type_table_type(table, type)->member_count; i++) {
		type_id part = type_table_members(table, type)[i].record;
		if (role_of(table, part) != PART_OF_NODE)
			continue;
		struct holder *holder = ARENA_NEW(&parts->arena, struct holder, 1);
		if (!map_get(&parts->holders, key_of(table, part)))
			*holder = (struct holder){ type, i };
		map_put_pointer(&parts->holders, key_of(table, part), holder);
		node_parts_learn(parts, table, part);
	}
}

static string_id prepend(struct type_table *table, const char *step, string_id path)
{
	/* A path names a base without its template arguments. */
	AUTO_FREE char *whole =
		memory_format("%.*s%s%s", (int)strcspn(step, "<"), step, *step && path ? "." : "",
			      type_table_text(table, path));
	return string_table_intern(&table->strings, whole);
}

bool node_parts_widen(const struct node_parts *parts, struct type_table *table,
		      struct access *access)
{
	const struct holder *holder = map_get_pointer(&parts->holders, key_of(table, access->type));
	if (!holder || !holder->type)
		return false;
	const struct member *member = &type_table_members(table, holder->type)[holder->number];
	AUTO_FREE char *number = memory_format("%u", holder->number);
	access->type = holder->type;
	access->offset += member->offset;
	access->route = prepend(table, number, access->route);
	access->member = prepend(table, type_table_text(table, member->name), access->member);
	return true;
}
