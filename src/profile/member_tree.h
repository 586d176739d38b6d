/* Hits by member. The tree is sparse: only members that were touched have a node. */
#pragma once

#include "base/arena.h"
#include "model/facts.h"
#include "profile/counts.h"

struct member_node {
	struct member_node *parent;    /* null in the root, which stands for the whole type */
	struct member_node **children; /* by member number in `record`; null if none is touched */
	struct member member;	       /* in the root, only `record` and `size` are set */
	uint64_t offset;       /* from the start of the whole type, in an array's element 0 */
	struct counts *counts; /* the accesses that start here or in a member below */
	struct counts
		*covered; /* wider accesses that span it, but are counted elsewhere; or null */
};

struct member_tree {
	const struct type_table *table;
	struct member_node *root;
	struct arena *arena;
	size_t event_count;
};

void member_tree_init(struct member_tree *tree, const struct type_table *table, type_id type,
		      struct arena *arena, size_t event_count);
/* Counts an access, whose route is given as text. Returns the node where the route ends. */
struct member_node *member_tree_add(struct member_tree *tree, uint64_t offset, uint32_t size,
				    const char *route, const struct counts *counts);

/* Null if `node` is null or that member was not touched. */
static inline const struct member_node *member_node_child(const struct member_node *node,
							  uint32_t number)
{
	return node && node->children ? node->children[number] : NULL;
}

/* The length of `children`: 0 if no member is touched. */
uint32_t member_node_child_count(const struct member_tree *tree, const struct member_node *node);
/* Whether `node` is `ancestor` or lies below it. */
bool member_node_is_within(const struct member_node *node, const struct member_node *ancestor);
/* Fills `own` with the accesses that stop at the node, as a copy of a whole struct does. */
void member_node_own_counts(const struct member_tree *tree, const struct member_node *node,
			    struct counts *own);
/*
 * The numbers of the `count` members at `node`, which may be null, hottest first. Free the result.
 */
uint32_t *member_tree_order_by_heat(const struct member_tree *tree, const struct member_node *node,
				    uint32_t count, size_t event);
/* Appends the path that users see, such as "entries[].value". */
void member_node_path(const struct member_tree *tree, const struct member_node *node,
		      struct text *path);
/* The place of the member with that path, whether or not it was touched. False if there is none. */
bool member_tree_find(const struct member_tree *tree, const char *path, uint64_t *offset,
		      uint64_t *size);
