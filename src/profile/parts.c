#include "profile/parts.h"

#include "base/memory.h"
#include "model/member_path.h"
#include "model/spelling.h"
#include "profile/sites.h"

struct part_order {
	size_t event_count, event;
};

static const char *name_of(const struct profile_site *site)
{
	return site_has_members(site) ? site->member : site_function_name(site);
}

const char *part_name(const struct part *part)
{
	return name_of(part->sites.items[0]);
}

void part_show(const struct part *part, struct text *text)
{
	(site_has_members(part->sites.items[0]) ? member_path_append
						: spelling_append)(text, part_name(part));
}

static uint64_t key_of(const struct profile_site *site, enum part_kind kind)
{
	return kind == PART_BY_NAME ? map_hash_string(name_of(site))
				    : map_mix(site_offset_in(site, site->node), site->access->size);
}

static int compare_parts(const void *left, const void *right, void *context)
{
	const struct part *a = left, *b = right;
	const struct part_order *order = context;
	return counts_compare(a->counts, b->counts, order->event_count, order->event)
		       ?: site_compare_places(a->sites.items[0], b->sites.items[0]);
}

static void release(struct part *part)
{
	vector_deinit(&part->sites);
	free(part->counts);
}

static size_t join_the_rest(part_list *parts, size_t limit, size_t event_count)
{
	if (parts->count <= limit + 1)
		return 0;
	size_t count = parts->count - limit;
	struct part *rest = &parts->items[limit];
	for (struct part *part = rest + 1; part < rest + count; part++) {
		counts_add(rest->counts, part->counts, event_count);
		vector_for_each(site, &part->sites)
			vector_push(&rest->sites, *site);
		release(part);
	}
	parts->count = limit + 1;
	return count;
}

size_t parts_init(part_list *parts, const struct profile_type *type, const struct member_node *node,
		  enum part_kind kind, size_t event, size_t limit)
{
	size_t event_count = type->members.event_count;
	CLEANUP(map_deinit) struct map numbers = { 0 };
	*parts = (part_list){ 0 };
	vector_for_each(site, &type->sites) {
		if (node && (*site)->node != node)
			continue;
		uint64_t key = key_of(*site, kind);
		if (!map_get(&numbers, key)) {
			vector_push(parts, (struct part){ .counts = ALLOCATE(struct counts,
									     event_count) });
			map_put(&numbers, key, parts->count);
		}
		struct part *part = &parts->items[map_get(&numbers, key) - 1];
		vector_push(&part->sites, *site);
		counts_add(part->counts, (*site)->counts, event_count);
	}
	vector_sort_with(parts, compare_parts, (&(struct part_order){ event_count, event }));
	return join_the_rest(parts, limit, event_count);
}

void parts_deinit(part_list *parts)
{
	vector_for_each(part, parts)
		release(part);
	vector_deinit(parts);
}
