/* From a profile's sites to its sums by type, member, reason and problem. Private to this room. */
#pragma once

#include "profile/profile.h"

/* Also puts the sites, types and problems in their order. */
void totals_compute(struct profile *profile);
/* What `types_by_identity` has the type of this access under. */
uint64_t totals_type_key(const struct type_table *table, const struct access *access,
			 bool has_owner);

/* A type with no hits yet, and no variable. */
void totals_init_type(struct profile_type *type, const struct type_table *table, type_id id,
		      struct arena *arena, size_t event_count);
/* Counts a site under the type. Its offset and the route are from that type's start. */
void totals_add_site(struct profile_type *type, struct profile_site *site, const char *route);
/* For sorting pointers to types, hottest first. */
int totals_compare_types(const void *left, const void *right);
