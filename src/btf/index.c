#include "btf/index.h"

#include "base/memory.h"

/* A flag beside an id in `names`. */
#define AMBIGUOUS (UINT64_C(1) << 32)

static uint64_t key_of(enum btf_namespace space, const char *name)
{
	return map_mix(map_hash_string(name), space);
}

static void add_name(struct btf_index *index, const struct btf_graph *graph,
		     enum btf_namespace space, btf_id id)
{
	const struct btf_type *type = btf_graph_type(graph, id);
	const char *name = btf_graph_name(graph, type->name_off);
	if (!name)
		return;
	uint64_t key = key_of(space, name);
	btf_id known = (btf_id)map_get(&index->names, key);
	if (!known || (known < graph->first_own && id >= graph->first_own))
		map_put(&index->names, key, id);
	else if (space == BTF_RECORDS || btf_graph_type(graph, known)->type != type->type)
		map_put(&index->names, key, known | AMBIGUOUS);
}

static void add_holder(struct btf_index *index, const struct btf_graph *graph, btf_id record)
{
	const struct btf_type *type = btf_graph_type(graph, record);
	for (unsigned i = 0; i < btf_vlen(type); i++) {
		btf_id part = btf_graph_strip(graph, btf_members(type)[i].type);
		uint32_t *first = &index->first_holders[part];
		if (!btf_is_composite(btf_graph_type(graph, part)) ||
		    (*first && index->holders.items[*first - 1].record == record))
			continue;
		vector_push(&index->holders, (struct btf_holder){ record, *first });
		*first = (uint32_t)index->holders.count;
	}
}

void btf_index_init(struct btf_index *index, const struct btf_graph *graph)
{
	*index = (struct btf_index){ .first_holders = ALLOCATE(uint32_t, graph->count),
				     .typedefs = ALLOCATE(btf_id, graph->count) };
	map_reserve(&index->names, graph->count / 2); /* about as many have a name */
	for (btf_id id = 1; id < graph->count; id++) {
		const struct btf_type *type = btf_graph_type(graph, id);
		if (btf_is_composite(type)) {
			add_name(index, graph, BTF_RECORDS, id);
			add_holder(index, graph, id);
			vector_push(&index->by_size, (struct btf_sized_record){ type->size, id });
		} else if (btf_is_typedef(type)) {
			add_name(index, graph, BTF_TYPEDEFS, id);
			index->typedefs[type->type] = index->typedefs[type->type] ?: id;
		} else if (btf_is_func(type) || btf_is_var(type)) {
			add_name(index, graph, btf_is_func(type) ? BTF_FUNCTIONS : BTF_VARIABLES,
				 id);
		}
	}
	vector_sort_by_key(&index->by_size);
}

void btf_index_deinit(struct btf_index *index)
{
	map_deinit(&index->names);
	free(index->first_holders);
	vector_deinit(&index->holders);
	vector_deinit(&index->by_size);
	free(index->typedefs);
}

btf_id btf_index_find(const struct btf_index *index, enum btf_namespace space, const char *name)
{
	uint64_t found = map_get(&index->names, key_of(space, name));
	return found & AMBIGUOUS ? BTF_VOID : (btf_id)found;
}
