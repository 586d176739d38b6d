/* Samples grouped by keys: one row for each combination, or a tree with a level a key. */
#pragma once

#include "profile/keys.h"

struct group {
	/*
	 * It has the values of the table's keys from `first_key` on; its parents have the others.
	 */
	size_t first_key, key_count;
	const char **values;
	uint64_t identity; /* of its values and its parents' */
	/* One of its hits, from the hottest site: for what all share, and as a place to go to. */
	const struct profile_hit *example;
	struct counts *counts;
	VECTOR(struct group *) children; /* hottest first */
};

struct table {
	const struct profile *profile;
	struct key_list keys;
	bool is_hierarchy;
	struct group root;
	struct arena arena;
};

/* Fails only if an analysis for source lines is stopped; then there is nothing to release. */
MUST_USE struct error *table_init(struct table *table, const struct profile *profile,
				  const struct key_list *keys, bool is_hierarchy);
void table_deinit(struct table *table);
/* Orders the groups by another event than the first. */
void table_sort(struct table *table, size_t event);
/* Whether any event has at least that percentage of its total in the group. */
bool table_shows(const struct table *table, const struct group *group, double percent_limit);
/* Whether a key of the group, or of a parent, is a type, a member or a variable. */
bool table_group_names_data(const struct table *table, const struct group *group);
