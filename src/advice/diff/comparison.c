#include "advice/diff/comparison.h"

#include <string.h>

#include "base/memory.h"
#include "profile/names.h"

struct builder {
	struct diff *diff;
	enum diff_side side;
	struct map entries; /* by a hash of their list and label */
};

struct entry_order {
	const struct diff *diff;
	size_t event;
};

/* "cycles:u" and "cycles:uppp" count the same thing. */
static bool is_same_event(const char *left, const char *right)
{
	size_t length = strcspn(left, ":");
	if (length != strcspn(right, ":") || strncmp(left, right, length) != 0)
		return false;
	for (left += length, right += length;; left++, right++) {
		left += strspn(left, ":pP");
		right += strspn(right, ":pP");
		if (*left != *right || !*left)
			return *left == *right;
	}
}

static struct error *match_events(struct diff *diff)
{
	const struct profile *old = diff->profiles[SIDE_OLD], *new = diff->profiles[SIDE_NEW];
	AUTO_FREE bool *is_taken = ALLOCATE(bool, new->events.count);
	for (size_t i = 0; i < old->events.count; i++) {
		const struct profile_event *event = &old->events.items[i];
		size_t j = 0;
		while (j < new->events.count &&
		       (is_taken[j] || !is_same_event(event->name, new->events.items[j].name)))
			j++;
		if (j == new->events.count)
			continue;
		is_taken[j] = true;
		bool is_exact = event->recorded->is_simulated &&
				new->events.items[j].recorded->is_simulated;
		vector_push(&diff->events, (struct diff_event){ event->name, { i, j }, is_exact });
	}
	if (diff->events.count)
		return NULL;
	return error_create("%s has %s and %s has %s, and no event in common; record both alike",
			    diff_path(diff, SIDE_OLD), old->events.items[0].name,
			    diff_path(diff, SIDE_NEW), new->events.items[0].name);
}

static void init_entry(struct diff *diff, struct diff_entry *entry, const char *label)
{
	entry->name = entry->label = arena_copy_string(&diff->arena, label);
	entry->variable = "";
	for (enum diff_side side = SIDE_OLD; side < SIDE_COUNT; side++)
		entry->counts[side] = ARENA_NEW(&diff->arena, struct counts, diff->events.count);
}

static struct diff_entry *require_entry(struct builder *builder, diff_entry_list *list,
					const char *label)
{
	uint64_t key = map_mix((uintptr_t)list, map_hash_string(label));
	struct diff_entry *entry = map_get_pointer(&builder->entries, key);
	if (!entry) {
		entry = ARENA_NEW(&builder->diff->arena, struct diff_entry, 1);
		init_entry(builder->diff, entry, label);
		map_put_pointer(&builder->entries, key, entry);
		vector_push(list, entry);
	}
	return entry;
}

static void add_counts(const struct builder *builder, struct diff_entry *entry,
		       const struct counts *counts)
{
	for (size_t event = 0; event < builder->diff->events.count; event++)
		counts_add(&entry->counts[builder->side][event],
			   &counts[builder->diff->events.items[event].numbers[builder->side]], 1);
}

/* Of several types of one name, the hottest gives the place. */
static void set_place(struct diff_entry *entry, enum diff_side side, const struct member_node *node)
{
	if (entry->has_place[side])
		return;
	entry->has_place[side] = true;
	entry->offsets[side] = node->offset;
	entry->sizes[side] = node->member.size;
}

static void add_members(struct builder *builder, struct diff_entry *type,
			const struct member_tree *tree, const struct member_node *node)
{
	AUTO_FREE struct counts *own = ALLOCATE(struct counts, tree->event_count);
	member_node_own_counts(tree, node, own);
	if (!counts_are_empty(own, tree->event_count)) {
		AUTO_TEXT path = { 0 };
		member_node_path(tree, node, &path);
		struct diff_entry *member =
			require_entry(builder, &type->members, text_string(&path));
		add_counts(builder, member, own);
		set_place(member, builder->side, node);
	}
	for (uint32_t i = 0; i < member_node_child_count(tree, node); i++)
		if (node->children[i])
			add_members(builder, type, tree, node->children[i]);
}

static void add_type(struct builder *builder, const struct profile_type *type)
{
	struct diff_entry *entry = require_entry(builder, &builder->diff->types, type->label);
	entry->name = type->name;
	entry->variable = type->variable;
	add_counts(builder, entry, type->counts);
	set_place(entry, builder->side, type->members.root);
	entry->hottest[builder->side] = entry->hottest[builder->side] ?: type;
	if (type_table_type(type->members.table, type->id)->kind != TYPE_SCALAR)
		add_members(builder, entry, &type->members, type->members.root);
}

static struct error *add_profile(struct builder *builder, struct profile *profile,
				 const char *type_name)
{
	struct diff *diff = builder->diff;
	add_counts(builder, &diff->total, profile->total);
	for (enum reason reason = REASON_NONE + 1; reason < REASON_COUNT && !type_name; reason++)
		if (!counts_are_empty(profile->reasons[reason], profile->events.count))
			add_counts(builder,
				   require_entry(builder, &diff->reasons, reason_name(reason)),
				   profile->reasons[reason]);
	CLEANUP(vector_deinit) type_list types = { 0 };
	TRY(names_find_types(profile, type_name, &types));
	vector_for_each(type, &types)
		add_type(builder, *type);
	return NULL;
}

/* A member that has gone cold has often been moved, which is then worth showing. */
static void place_untouched_members(struct diff_entry *type, enum diff_side side)
{
	vector_for_each(entry, &type->members) {
		struct diff_entry *member = *entry;
		if (type->hottest[side] && !member->has_place[side])
			member->has_place[side] =
				member_tree_find(&type->hottest[side]->members, member->name,
						 &member->offsets[side], &member->sizes[side]);
	}
}

struct error *diff_init(struct diff *diff, struct profile *old, struct profile *new,
			const char *type_name)
{
	*diff = (struct diff){ .profiles = { old, new }, .is_of_named_type = type_name != NULL };
	TRY(match_events(diff));
	init_entry(diff, &diff->total, "total");
	struct builder builder = { .diff = diff };
	struct error *error = NULL;
	for (builder.side = SIDE_OLD; builder.side < SIDE_COUNT; builder.side++) {
		error_destroy(error);
		error = add_profile(&builder, builder.side == SIDE_OLD ? old : new, type_name);
	}
	map_deinit(&builder.entries);
	/* It is enough that one side has the named type. */
	if (error && !diff->types.count)
		return error;
	error_destroy(error);
	vector_for_each(type, &diff->types) {
		place_untouched_members(*type, SIDE_OLD);
		place_untouched_members(*type, SIDE_NEW);
	}
	diff_sort(diff, 0);
	return NULL;
}

void diff_deinit(struct diff *diff)
{
	vector_for_each(type, &diff->types)
		vector_deinit(&(*type)->members);
	vector_deinit(&diff->types);
	vector_deinit(&diff->reasons);
	vector_deinit(&diff->events);
	arena_deinit(&diff->arena);
}

static uint64_t distance_of(const struct diff_entry *entry, size_t event)
{
	uint64_t old = entry->counts[SIDE_OLD][event].cost,
		 new = entry->counts[SIDE_NEW][event].cost;
	return MAX(old, new) - MIN(old, new);
}

static int compare_entries(const void *left, const void *right, void *context)
{
	const struct diff_entry *a = *(const struct diff_entry *const *)left;
	const struct diff_entry *b = *(const struct diff_entry *const *)right;
	const struct entry_order *order = context;
	return COMPARE(distance_of(b, order->event), distance_of(a, order->event))
		       ?: counts_compare(a->counts[SIDE_NEW], b->counts[SIDE_NEW],
					 order->diff->events.count, order->event)
				  ?: strcmp(a->label, b->label);
}

void diff_sort(struct diff *diff, size_t event)
{
	struct entry_order order = { diff, event };
	vector_sort_with(&diff->types, compare_entries, &order);
	vector_sort_with(&diff->reasons, compare_entries, &order);
	vector_for_each(type, &diff->types)
		vector_sort_with(&(*type)->members, compare_entries, &order);
}
