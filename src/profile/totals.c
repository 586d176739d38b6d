#include "profile/totals.h"

#include <string.h>

#include "base/memory.h"
#include "model/library_names.h"
#include "model/locks.h"
#include "model/spelling.h"
#include "profile/owners/nodes.h"
#include "profile/sites.h"

/* The type of a scalar or a lock says little, so each variable of it is counted apart. */
static const char *variable_of(const struct type_table *table, const struct access *access,
			       bool has_owner)
{
	bool is_scalar = type_table_type(table, access->type)->kind == TYPE_SCALAR;
	return is_scalar || (has_owner && record_is_lock(table, access->type))
		       ? type_table_text(table, access->variable)
		       : "";
}

uint64_t totals_type_key(const struct type_table *table, const struct access *access,
			 bool has_owner)
{
	uint64_t identity = type_table_type(table, access->type)->identity;
	const char *variable = variable_of(table, access, has_owner);
	return *variable ? map_mix(identity, map_hash_string(variable)) : identity;
}

static const char *label_of(struct profile *profile, const char *name, const char *variable)
{
	if (!*variable)
		return name;
	AUTO_FREE char *label = memory_format("%s (%s)", name, variable);
	return arena_copy_string(&profile->arena, label);
}

static bool is_private_typedef(const struct profile_type *type)
{
	return type_table_type(type->members.table, type->id)->kind == TYPE_SCALAR &&
	       library_class_is_private(type->name);
}

/* A container repeats the typedefs of its private classes, such as `key_type`. */
static bool are_synonyms(const struct profile_type *a, const struct profile_type *b)
{
	return strcmp(a->label, b->label) == 0 ||
	       (a->size == b->size && (is_private_typedef(a) || is_private_typedef(b)));
}

/* Types that only their full names tell apart keep those. */
static void restore_clashing_labels(struct profile *profile)
{
	CLEANUP(map_deinit) struct map firsts = { 0 };
	CLEANUP(map_deinit) struct map clashes = { 0 };
	vector_for_each(type, &profile->types) {
		uint64_t key = map_hash_string((*type)->short_label);
		const struct profile_type *first = map_get_pointer(&firsts, key);
		if (!first)
			map_put_pointer(&firsts, key, *type);
		else if (!are_synonyms(first, *type))
			map_put(&clashes, key, true);
	}
	vector_for_each(type, &profile->types)
		if (clashes.count && map_get(&clashes, map_hash_string((*type)->short_label)))
			(*type)->short_label = (*type)->label;
}

void totals_init_type(struct profile_type *type, const struct type_table *table, type_id id,
		      struct arena *arena, size_t event_count)
{
	*type = (struct profile_type){ .name = type_table_name(table, id),
				       .variable = "",
				       .label = type_table_name(table, id),
				       .identity = type_table_type(table, id)->identity,
				       .size = type_table_type(table, id)->size,
				       .id = id,
				       .is_lock = record_is_lock(table, id) };
	member_tree_init(&type->members, table, id, arena, event_count);
	type->counts = type->members.root->counts;
	AUTO_TEXT name = { 0 };
	spelling_append_type(&name, table, id);
	type->short_label = arena_copy_string(arena, text_string(&name));
}

void totals_add_site(struct profile_type *type, struct profile_site *site, const char *route)
{
	site->type = type;
	uint32_t covered = site_is_nil_check(site) ? 0 : site->access->size;
	site->node = member_tree_add(&type->members, site->offset, covered, route, site->counts);
	vector_push(&type->sites, site);
}

static struct profile_type *require_type(struct profile *profile, const struct profile_site *site)
{
	const struct type_table *table = analysis_types(site->binary->analysis);
	uint64_t key = totals_type_key(table, site->access, site->call_count > 0);
	struct profile_type *type = map_get_pointer(&profile->types_by_identity, key);
	if (type)
		return type;
	type = ARENA_NEW(&profile->arena, struct profile_type, 1);
	totals_init_type(type, table, site->access->type, &profile->arena, profile->events.count);
	type->identity = key;
	type->variable = variable_of(table, site->access, site->call_count > 0);
	type->label = label_of(profile, type->name, type->variable);
	AUTO_TEXT variable = { 0 };
	spelling_append(&variable, type->variable);
	type->short_label = label_of(profile, type->short_label, text_string(&variable));
	map_put_pointer(&profile->types_by_identity, key, type);
	vector_push(&profile->types, type);
	return type;
}

static void add_to_type(struct profile *profile, struct profile_site *site)
{
	site->offset = site->access->offset;
	site->member = site_text(site, site->access->member);
	totals_add_site(require_type(profile, site), site, site_text(site, site->access->route));
}

/*
 * One unit may spell out an argument that another leaves to its default. Only the sampled sites
 * decide, so that a name does not depend on what else the cache holds.
 */
static void learn_default_arguments(const struct profile *profile)
{
	vector_for_each(site, &profile->sites) {
		const struct access *access = (*site)->access;
		if ((*site)->reason != REASON_NONE || !access->default_arguments)
			continue;
		struct type_table *table = analysis_types_to_extend((*site)->binary->analysis);
		struct type *type = &table->types.items[access->type - 1];
		type->default_arguments = MAX(type->default_arguments, access->default_arguments);
	}
}

static void widen_to_nodes(struct profile *profile)
{
	CLEANUP(node_parts_deinit) struct node_parts parts = { 0 };
	vector_for_each(site, &profile->sites)
		if ((*site)->reason == REASON_NONE)
			node_parts_learn(&parts, analysis_types((*site)->binary->analysis),
					 (*site)->access->type);
	vector_for_each(site, &profile->sites) {
		if (!parts.holders.count || (*site)->reason != REASON_NONE)
			continue;
		struct access access = *(*site)->access;
		while (node_parts_widen(&parts, analysis_types_to_extend((*site)->binary->analysis),
					&access))
			(*site)->access = arena_copy(&profile->arena, &access, 1, sizeof(access));
	}
}

/* Sites with one remedy share a problem. `known` maps remedies and causes to its number plus one.
 */
static struct profile_problem *require_problem(struct profile *profile,
					       const struct profile_site *site, struct map *known)
{
	uint64_t cause = (uint64_t)(site->binary - profile->binaries) * REASON_COUNT + site->reason;
	if (!map_get(known, cause)) {
		const char *remedy = analyses_remedy(
			analyses_find(profile->analyses, site->binary->identity), site->reason);
		uint64_t wording = map_hash_string(remedy);
		if (!map_get(known, wording)) {
			remedy = arena_copy_string(&profile->arena, remedy);
			vector_push(&profile->problems,
				    (struct profile_problem){ site->binary, site->reason, remedy,
							      profile_new_counts(profile) });
			map_put(known, wording, profile->problems.count);
		}
		map_put(known, cause, map_get(known, wording));
	}
	return &profile->problems.items[map_get(known, cause) - 1];
}

static void add_to_problem(struct profile *profile, const struct profile_site *site,
			   struct map *known)
{
	struct profile_problem *problem = require_problem(profile, site, known);
	/* A stripped library still names the functions that it exports. */
	if (site->reason == REASON_NO_DEBUGINFO)
		problem->reason = site->reason;
	counts_add(problem->counts, site->counts, profile->events.count);
}

static int compare_sites(const void *left, const void *right)
{
	return site_compare_places(*(const struct profile_site *const *)left,
				   *(const struct profile_site *const *)right);
}

int totals_compare_types(const void *left, const void *right)
{
	const struct profile_type *a = *(const struct profile_type *const *)left;
	const struct profile_type *b = *(const struct profile_type *const *)right;
	return counts_compare(a->counts, b->counts, a->members.event_count, 0)
		       ?: strcmp(a->label, b->label)
				  ?: COMPARE(a->identity, b->identity);
}

static int compare_problems(const void *left, const void *right, void *context)
{
	const struct profile_problem *a = left, *b = right;
	const struct profile *profile = context;
	return counts_compare(a->counts, b->counts, profile->events.count, 0)
		       ?: strcmp(a->remedy, b->remedy)
				  ?: COMPARE(a->reason, b->reason);
}

void totals_compute(struct profile *profile)
{
	profile->total = profile_new_counts(profile);
	for (size_t reason = 0; reason < REASON_COUNT; reason++)
		profile->reasons[reason] = profile_new_counts(profile);

	vector_sort(&profile->sites, compare_sites);
	learn_default_arguments(profile);
	widen_to_nodes(profile);
	CLEANUP(map_deinit) struct map problems = { 0 };
	vector_for_each(entry, &profile->sites) {
		struct profile_site *site = *entry;
		counts_add(profile->reasons[site->reason], site->counts, profile->events.count);
		if (site->reason == REASON_NONE)
			add_to_type(profile, site);
		else if (site->reason >= REASON_NO_BINARY)
			add_to_problem(profile, site, &problems);
	}
	for (size_t reason = 0; reason < REASON_COUNT; reason++)
		counts_add(profile->total, profile->reasons[reason], profile->events.count);

	restore_clashing_labels(profile);
	vector_sort(&profile->types, totals_compare_types);
	vector_sort_with(&profile->problems, compare_problems, profile);
}
