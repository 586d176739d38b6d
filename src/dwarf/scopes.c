#include "dwarf/scopes.h"

#include "base/memory.h"
#include "base/vector.h"

/* A child that has children of its own, which lie between these two addresses in memory. */
struct branch {
	uint64_t start, end;
	const struct die_shape *shape;
};

struct child_list {
	VECTOR(struct branch) branches; /* among the children before `next` */
	struct die next;
	bool has_next;
};

void scopes_deinit(struct scopes *scopes)
{
	for (size_t i = 0; i < scopes->lists.capacity; i++) {
		struct child_list *list = scopes->lists.entries[i].pointer;
		if (list)
			vector_deinit(&list->branches);
		free(list);
	}
	map_deinit(&scopes->lists);
}

static struct child_list *list_up_to(struct scopes *scopes, const struct die *scope,
				     const uint8_t *at)
{
	struct child_list *list = map_get_pointer(&scopes->lists, (uintptr_t)scope->at);
	if (!list) {
		list = ALLOCATE(struct child_list, 1);
		list->has_next = die_first_child(scope, &list->next);
		map_put_pointer(&scopes->lists, (uintptr_t)scope->at, list);
	}
	while (list->has_next && list->next.at < at) {
		struct die child = list->next;
		list->has_next = die_advance(&list->next);
		const uint8_t *end = list->has_next ? list->next.at : child.unit->end;
		if (child.shape->has_children)
			vector_push(&list->branches,
				    (struct branch){ (uintptr_t)child.at, (uintptr_t)end,
						     child.shape });
	}
	return list;
}

/* Moves `scope` down to its child that encloses the DIE. False if the DIE is a direct child. */
static bool descend(struct scopes *scopes, struct die *scope, const struct die *die)
{
	const struct child_list *list = list_up_to(scopes, scope, die->at);
	const struct branch *all = list->branches.items;
	uint64_t at = (uintptr_t)die->at;
	size_t count = sorted_count_up_to(all, list->branches.count, sizeof(*all), at - 1);
	if (!count || at >= all[count - 1].end)
		return false;
	*scope = (struct die){ die->at - (at - all[count - 1].start), all[count - 1].shape,
			       die->unit };
	return true;
}

static bool is_named_scope(const struct die *die)
{
	return die_is_record(die) || die_tag(die) == DW_TAG_namespace ||
	       (die_tag(die) == DW_TAG_subprogram && !die_has(die, DW_AT_declaration));
}

bool scopes_parent(struct scopes *scopes, const struct die *die, struct die *parent)
{
	struct die scope;
	if (!die->unit || (die_language(die, LANGUAGE_CXX) == LANGUAGE_C && !die_is_fortran(die)) ||
	    !die_from_handle(die->unit->store, &die->unit->root, &scope))
		return false;
	bool is_found = false;
	for (unsigned depth = 0; depth < DIE_MAX_DEPTH && descend(scopes, &scope, die); depth++) {
		int tag = die_tag(&scope);
		if (is_named_scope(&scope)) {
			*parent = scope;
			is_found = true;
		} else if (tag != DW_TAG_lexical_block && tag != DW_TAG_module) {
			return false;
		}
	}
	return is_found;
}
