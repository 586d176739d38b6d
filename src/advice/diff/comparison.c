#include "advice/diff/comparison.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "profile/names.h"

struct builder {
	struct diff *diff;
	size_t run;
	enum diff_side side; /* of that run */
	struct map entries;  /* by a hash of their list and label */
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

/* Leaves the diff with those of its events that the run has too. */
static struct error *match_run(struct diff *diff, size_t number)
{
	const struct diff_run *run = &diff->runs.items[number];
	const struct profile *profile = run->profile;
	AUTO_FREE bool *is_taken = ALLOCATE(bool, profile->events.count);
	size_t kept = 0;
	vector_for_each(event, &diff->events) {
		size_t i = 0;
		while (i < profile->events.count &&
		       (is_taken[i] || !is_same_event(event->name, profile->events.items[i].name)))
			i++;
		if (i == profile->events.count)
			continue;
		is_taken[i] = true;
		event->numbers[number] = i;
		event->is_exact &= profile->events.items[i].recorded->is_simulated;
		diff->events.items[kept++] = *event;
	}
	if (!kept)
		return error_create(
			"%s has %s and %s has %s, and no event in common; record both alike",
			diff_run_path(diff->runs.items), diff->events.items[0].name,
			diff_run_path(run), profile->events.items[0].name);
	diff->events.count = kept;
	return NULL;
}

static struct error *match_events(struct diff *diff)
{
	vector_for_each(event, &diff->runs.items[0].profile->events)
		vector_push(&diff->events,
			    (struct diff_event){
				    .name = event->name,
				    .numbers = ARENA_NEW(&diff->arena, size_t, diff->runs.count),
				    .is_exact = true,
				    .is_timer = event->is_timer,
			    });
	for (size_t run = 0; run < diff->runs.count; run++)
		TRY(match_run(diff, run));
	return NULL;
}

static void init_entry(struct diff *diff, struct diff_entry *entry, const char *label)
{
	entry->name = entry->label = arena_copy_string(&diff->arena, label);
	entry->variable = "";
	entry->costs = ARENA_NEW(&diff->arena, uint64_t, diff->events.count * diff->runs.count);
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
	const struct diff *diff = builder->diff;
	for (size_t event = 0; event < diff->events.count; event++) {
		const struct counts *added =
			&counts[diff->events.items[event].numbers[builder->run]];
		counts_add(&entry->counts[builder->side][event], added, 1);
		diff_costs(diff, entry, event)[builder->run] += added->cost;
	}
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

static struct error *add_run(struct builder *builder, const char *type_name)
{
	struct diff *diff = builder->diff;
	struct diff_run *run = &diff->runs.items[builder->run];
	struct profile *profile = run->profile;
	builder->side = run->side;
	add_counts(builder, &diff->total, profile->total);
	for (enum reason reason = REASON_NONE + 1; reason < REASON_COUNT && !type_name; reason++)
		if (!counts_are_empty(profile->reasons[reason], profile->events.count))
			add_counts(builder,
				   require_entry(builder, &diff->reasons, reason_name(reason)),
				   profile->reasons[reason]);
	CLEANUP(vector_deinit) type_list types = { 0 };
	TRY(names_find_types(profile, type_name, &types));
	run->has_types = types.count > 0;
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

struct error *diff_init(struct diff *diff, const profile_list sides[SIDE_COUNT],
			const char *type_name)
{
	*diff = (struct diff){ .is_of_named_type = type_name != NULL };
	for (enum diff_side side = SIDE_OLD; side < SIDE_COUNT; side++) {
		diff->run_counts[side] = sides[side].count;
		vector_for_each(profile, &sides[side])
			vector_push(&diff->runs,
				    (struct diff_run){ .profile = *profile, .side = side });
	}
	TRY(match_events(diff));
	init_entry(diff, &diff->total, "total");
	struct builder builder = { .diff = diff };
	struct error *error = NULL;
	for (; builder.run < diff->runs.count; builder.run++) {
		error_destroy(error);
		error = add_run(&builder, type_name);
	}
	map_deinit(&builder.entries);
	/* It is enough that one run has the named type. */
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
	vector_deinit(&diff->runs);
	arena_deinit(&diff->arena);
}

static double distance_of(const struct diff_entry *entry, const struct entry_order *order)
{
	return fabs(diff_mean(order->diff, entry, SIDE_NEW, order->event) -
		    diff_mean(order->diff, entry, SIDE_OLD, order->event));
}

static int compare_entries(const void *left, const void *right, void *context)
{
	const struct diff_entry *a = *(const struct diff_entry *const *)left;
	const struct diff_entry *b = *(const struct diff_entry *const *)right;
	const struct entry_order *order = context;
	return COMPARE(distance_of(b, order), distance_of(a, order))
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
