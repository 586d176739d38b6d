#include "profile/table.h"

#include <string.h>

#include "profile/sites.h"

struct builder {
	struct table *table;
	struct map groups; /* by identity */
	struct text value;
};

struct group_order {
	size_t event_count, event;
};

static struct group *create_group(struct builder *builder, const struct profile_hit *hit,
				  size_t first_key, size_t key_count)
{
	struct table *table = builder->table;
	struct group *group = ARENA_NEW(&table->arena, struct group, 1);
	group->first_key = first_key;
	group->key_count = key_count;
	group->example = hit;
	group->counts = ARENA_NEW(&table->arena, struct counts, table->profile->events.count);
	group->values = ARENA_NEW(&table->arena, const char *, key_count);
	for (size_t i = 0; i < key_count; i++) {
		text_truncate(&builder->value, 0);
		key_describe(table->keys.items[first_key + i], table->profile, hit,
			     &builder->value);
		group->values[i] = arena_copy_text(&table->arena, text_string(&builder->value),
						   builder->value.length);
	}
	return group;
}

static bool is_hotter(const struct profile *profile, const struct profile_site *site,
		      const struct profile_site *other)
{
	return (counts_compare(site->counts, other->counts, profile->events.count, 0)
			?: site_compare_places(site, other)) < 0;
}

static void add_hit(struct builder *builder, const struct profile_hit *hit)
{
	struct table *table = builder->table;
	size_t step = table->is_hierarchy ? 1 : table->keys.count;
	struct group *parent = &table->root;
	for (size_t first = 0; first < table->keys.count; first += step) {
		uint64_t identity = parent->identity;
		for (size_t i = first; i < first + step; i++)
			identity = map_mix(identity,
					   key_identify(table->keys.items[i], table->profile, hit));
		struct group *group = map_get_pointer(&builder->groups, identity);
		if (!group) {
			group = create_group(builder, hit, first, step);
			group->identity = identity;
			map_put_pointer(&builder->groups, identity, group);
			vector_push(&parent->children, group);
		} else if (is_hotter(table->profile, hit->site, group->example->site)) {
			group->example = hit;
		}
		profile_count_hit(table->profile, hit, group->counts);
		parent = group;
	}
}

struct error *table_init(struct table *table, const struct profile *profile,
			 const struct key_list *keys, bool is_hierarchy)
{
	if (key_list_has(keys, KEY_SRCLINE) || key_list_has(keys, KEY_OWNLINE))
		TRY(sites_require_lines(profile,
					(const struct profile_site *const *)profile->sites.items,
					profile->sites.count));
	*table = (struct table){
		.profile = profile,
		.keys = *keys,
		.is_hierarchy = is_hierarchy,
		.root.counts = profile->total,
	};
	struct builder builder = { .table = table };
	vector_for_each(hit, &profile->hits)
		add_hit(&builder, hit);
	map_deinit(&builder.groups);
	text_deinit(&builder.value);
	table_sort(table, 0);
	return NULL;
}

static void release_children(struct group *group)
{
	vector_for_each(child, &group->children)
		release_children(*child);
	vector_deinit(&group->children);
}

void table_deinit(struct table *table)
{
	release_children(&table->root);
	arena_deinit(&table->arena);
}

static int compare_groups(const void *left, const void *right, void *context)
{
	const struct group *a = *(const struct group *const *)left;
	const struct group *b = *(const struct group *const *)right;
	const struct group_order *by = context;
	int order = counts_compare(a->counts, b->counts, by->event_count, by->event);
	for (size_t i = 0; !order && i < a->key_count; i++)
		order = strcmp(a->values[i], b->values[i]);
	return order ?: COMPARE(a->identity, b->identity);
}

static void sort_children(struct group *group, struct group_order *order)
{
	vector_sort_with(&group->children, compare_groups, order);
	vector_for_each(child, &group->children)
		sort_children(*child, order);
}

void table_sort(struct table *table, size_t event)
{
	sort_children(&table->root, &(struct group_order){ table->profile->events.count, event });
}

bool table_shows(const struct table *table, const struct group *group, double percent_limit)
{
	size_t count = table->profile->events.count;
	bool has_samples = false; /* those of a live profile fade */
	for (size_t event = 0; event < count; event++)
		has_samples |= group->counts[event].samples > 0;
	return has_samples && counts_reach(group->counts, table->root.counts, count, percent_limit);
}

bool table_group_names_data(const struct table *table, const struct group *group)
{
	for (size_t i = 0; i < group->first_key + group->key_count; i++)
		if (table->keys.items[i] <= KEY_VAR)
			return true;
	return false;
}
