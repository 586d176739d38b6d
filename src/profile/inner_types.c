#include "profile/inner_types.h"

#include <string.h>

#include "profile/sites.h"
#include "profile/totals.h"

bool record_is_named(const struct type_table *table, type_id record)
{
	return !text_ends_with(type_table_name(table, record), "(anonymous)");
}

void inner_types_list(const struct profile *profile, inner_record_list *records)
{
	CLEANUP(map_deinit) struct map seen = { 0 };
	vector_for_each(type, &profile->types) {
		const struct type_table *table = (*type)->members.table;
		vector_for_each(site, &(*type)->sites)
			for (const struct member_node *node = (*site)->node; node->parent;
			     node = node->parent) {
				type_id id = node->member.record;
				if (!id || !record_is_named(table, id))
					continue;
				uint64_t identity = type_table_type(table, id)->identity;
				if (!map_get(&seen, identity))
					vector_push(records, (struct inner_record){ table, id });
				map_put(&seen, identity, true);
			}
	}
}

/* The part of the site's route that lies below the node. */
static const char *route_below(const struct profile_site *site, const struct member_node *node)
{
	const char *route = site_text(site, site->access->route);
	for (; node->parent; node = node->parent) {
		route = strchrnul(route, '.');
		route += *route == '.';
	}
	return route;
}

static const char *path_of(struct profile *profile, const struct profile_type *type,
			   const struct member_node *node)
{
	AUTO_TEXT path = { 0 };
	member_node_path(&type->members, node, &path);
	return arena_copy_string(&profile->arena, text_string(&path));
}

/* Counts a site whose route passes through `node`, which is of the type. */
static void add_site(struct profile *profile, struct profile_type *type,
		     const struct profile_site *site, const struct member_node *node)
{
	struct profile_site *copy = arena_copy(&profile->arena, site, 1, sizeof(*site));
	copy->offset = site_offset_in(site, node) - MIN(site_offset_in(site, node), node->offset);
	totals_add_site(type, copy, route_below(site, node));
	if (node->parent)
		copy->member = path_of(profile, type, copy->node);
}

static struct type_host *require_host(struct profile *profile, struct profile_type *type,
				      struct map *numbers, const struct profile_type *outer,
				      const struct member_node *node)
{
	if (!map_get(numbers, (uintptr_t)node)) {
		vector_push(&type->hosts, (struct type_host){ outer, path_of(profile, outer, node),
							      profile_new_counts(profile) });
		map_put(numbers, (uintptr_t)node, type->hosts.count);
	}
	return &type->hosts.items[map_get(numbers, (uintptr_t)node) - 1];
}

static int compare_hosts(const void *left, const void *right)
{
	const struct type_host *a = left, *b = right;
	return counts_compare(a->counts, b->counts, a->type->members.event_count, 0)
		       ?: strcmp(a->type->label, b->type->label) ?: strcmp(a->member, b->member);
}

const struct profile_type *inner_types_gather(struct profile *profile, struct inner_record record)
{
	struct profile_type *type = ARENA_NEW(&profile->arena, struct profile_type, 1);
	totals_init_type(type, record.table, record.id, &profile->arena, profile->events.count);
	vector_push(&profile->gathered_types, type);

	CLEANUP(map_deinit) struct map host_numbers = { 0 };
	vector_for_each(entry, &profile->sites) {
		const struct profile_site *site = *entry;
		const struct member_node *node = site_node_of_record(site, type->identity);
		if (!node)
			continue;
		add_site(profile, type, site, node);
		if (node->parent)
			counts_add(require_host(profile, type, &host_numbers, site->type, node)
					   ->counts,
				   site->counts, profile->events.count);
	}
	vector_sort(&type->hosts, compare_hosts);
	return type;
}
