#include "profile/member_tree.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"

/* Unions of unions can put any number of members under one access. */
enum { MAX_COVERED_MEMBERS = 1024, MAX_SEARCHED_LEVELS = 1024 };

/* Bytes of one record. `start` is negative where the access began before it. */
struct span {
	int64_t start, end;
};

struct covering {
	struct member_tree *tree;
	const struct counts *counts;
	unsigned budget;
};

void member_tree_init(struct member_tree *tree, const struct type_table *table, type_id type,
		      struct arena *arena, size_t event_count)
{
	struct member_node *root = ARENA_NEW(arena, struct member_node, 1);
	root->member.record = type;
	root->member.size = type_table_type(table, type)->size;
	root->counts = ARENA_NEW(arena, struct counts, event_count);
	*tree = (struct member_tree){ table, root, arena, event_count };
}

static uint32_t member_count(const struct member_tree *tree, const struct member_node *node)
{
	type_id record = node->member.record;
	return record ? type_table_type(tree->table, record)->member_count : 0;
}

static struct member_node *require_child(struct member_tree *tree, struct member_node *node,
					 uint32_t number)
{
	if (!node->children)
		node->children =
			ARENA_NEW(tree->arena, struct member_node *, member_count(tree, node));
	if (!node->children[number]) {
		struct member_node *child = ARENA_NEW(tree->arena, struct member_node, 1);
		child->parent = node;
		child->member = type_table_members(tree->table, node->member.record)[number];
		child->offset = node->offset + child->member.offset;
		child->counts = ARENA_NEW(tree->arena, struct counts, tree->event_count);
		node->children[number] = child;
	}
	return node->children[number];
}

/* The same bytes, as seen from a member: from the element where they start, if it is an array. */
static struct span span_within(struct span span, const struct member *member)
{
	uint64_t start = (uint64_t)span.start - member->offset;
	if (member->is_array && member->unit_size && (int64_t)start > 0)
		start %= member->unit_size;
	uint64_t size = (uint64_t)span.end - (uint64_t)span.start;
	return (struct span){ (int64_t)start, (int64_t)(start + size) };
}

static bool overlaps(struct span span, const struct member *member)
{
	return member->size && (int64_t)member->offset < span.end &&
	       (int64_t)(member->offset + member->size) > span.start;
}

/* Marks the members in the span, other than the one that the access is counted under. */
static void cover_members(struct covering *covering, struct member_node *node, struct span span,
			  const struct member_node *counted)
{
	struct member_tree *tree = covering->tree;
	uint32_t count = member_count(tree, node);
	if (!count || type_table_type(tree->table, node->member.record)->kind == TYPE_UNION)
		return;
	const struct member *members = type_table_members(tree->table, node->member.record);
	bool counted_is_bits = counted && counted->member.bit_size;
	for (uint32_t i = 0; i < count && (int64_t)members[i].offset < span.end; i++) {
		if (!overlaps(span, &members[i]) || (counted_is_bits && members[i].bit_size) ||
		    (counted && member_node_child(node, i) == counted) || !covering->budget)
			continue;
		covering->budget--;
		struct member_node *child = require_child(tree, node, i);
		if (!child->covered)
			child->covered = ARENA_NEW(tree->arena, struct counts, tree->event_count);
		counts_add(child->covered, covering->counts, tree->event_count);
		cover_members(covering, child, span_within(span, &members[i]), NULL);
	}
}

/* Follows one step of a route. Null at its end, or where it does not fit the type. */
static struct member_node *follow(struct member_tree *tree, struct member_node *node,
				  const char **route)
{
	if (!isdigit((unsigned char)**route))
		return NULL;
	char *end;
	unsigned long number = strtoul(*route, &end, 10);
	*route = end + (*end == '.');
	return number < member_count(tree, node) ? require_child(tree, node, (uint32_t)number)
						 : NULL;
}

struct member_node *member_tree_add(struct member_tree *tree, uint64_t offset, uint32_t size,
				    const char *route, const struct counts *counts)
{
	struct covering covering = { tree, counts, MAX_COVERED_MEMBERS };
	struct span span = { (int64_t)offset, (int64_t)(offset + size) };
	for (struct member_node *node = tree->root;;) {
		counts_add(node->counts, counts, tree->event_count);
		struct member_node *child = follow(tree, node, &route);
		if (!child) {
			cover_members(&covering, node, span, NULL);
			return node;
		}
		struct span inner = span_within(span, &child->member);
		if (inner.start < 0 ||
		    span.end > (int64_t)(child->member.offset + child->member.size))
			cover_members(&covering, node, span, child);
		node = child;
		span = inner;
	}
}

uint32_t member_node_child_count(const struct member_tree *tree, const struct member_node *node)
{
	return node->children ? member_count(tree, node) : 0;
}

bool member_node_is_within(const struct member_node *node, const struct member_node *ancestor)
{
	while (node && node != ancestor)
		node = node->parent;
	return node != NULL;
}

void member_node_own_counts(const struct member_tree *tree, const struct member_node *node,
			    struct counts *own)
{
	for (size_t event = 0; event < tree->event_count; event++)
		own[event] = node->counts[event];
	for (uint32_t i = 0; i < member_node_child_count(tree, node); i++)
		if (node->children[i])
			counts_subtract(own, node->children[i]->counts, tree->event_count);
}

struct heat_order {
	const struct member_node *node;
	size_t event_count, event;
};

static int compare_heat(const void *left, const void *right, void *context)
{
	const struct heat_order *order = context;
	uint32_t first = *(const uint32_t *)left, second = *(const uint32_t *)right;
	const struct member_node *a = member_node_child(order->node, first);
	const struct member_node *b = member_node_child(order->node, second);
	return counts_compare(a ? a->counts : NULL, b ? b->counts : NULL, order->event_count,
			      order->event)
		       ?: COMPARE(!a, !b)
				  ?: COMPARE(first, second);
}

uint32_t *member_tree_order_by_heat(const struct member_tree *tree, const struct member_node *node,
				    uint32_t count, size_t event)
{
	uint32_t *numbers = ALLOCATE(uint32_t, count);
	for (uint32_t i = 0; i < count; i++)
		numbers[i] = i;
	struct heat_order order = { node, tree->event_count, event };
	qsort_r(numbers, count, sizeof(*numbers), compare_heat, &order);
	return numbers;
}

static void append_path(const struct member_tree *tree, const struct member_node *node,
			size_t start, struct text *path)
{
	if (!node->parent)
		return;
	append_path(tree, node->parent, start, path);
	if (node->member.name == STRING_EMPTY)
		return;
	if (path->length > start)
		text_append(path, node->parent->member.is_array ? "[]." : ".");
	text_append(path, type_table_text(tree->table, node->member.name));
}

void member_node_path(const struct member_tree *tree, const struct member_node *node,
		      struct text *path)
{
	append_path(tree, node, path->length, path);
}

/* Looks through anonymous levels, and adds the member's offset to `offset`. */
static const struct member *find_member(const struct type_table *table, type_id record,
					const char *path, uint64_t *offset, unsigned *budget)
{
	if (!record || !*budget)
		return NULL;
	--*budget;
	size_t length = strcspn(path, ".[");
	const char *rest = path + length + strspn(path + length, "[].");
	for (uint32_t i = 0; i < type_table_type(table, record)->member_count; i++) {
		const struct member *member = &type_table_members(table, record)[i], *found = NULL;
		const char *name = type_table_text(table, member->name);
		if (!*name)
			found = find_member(table, member->record, path, offset, budget);
		else if (strncmp(name, path, length) == 0 && !name[length])
			found = *rest ? find_member(table, member->record, rest, offset, budget)
				      : member;
		if (found) {
			*offset += member->offset;
			return found;
		}
	}
	return NULL;
}

bool member_tree_find(const struct member_tree *tree, const char *path, uint64_t *offset,
		      uint64_t *size)
{
	unsigned budget = MAX_SEARCHED_LEVELS;
	*offset = 0;
	const struct member *found =
		find_member(tree->table, tree->root->member.record, path, offset, &budget);
	*size = found ? found->size : 0;
	return found != NULL;
}
