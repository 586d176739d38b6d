/* From a profile's sites to its sums by type, member, reason and problem. Private to this room. */
#pragma once

#include "profile/profile.h"

/* Also puts the sites, types and problems in their order. */
void totals_compute(struct profile *profile);
/* What `types_by_identity` has the type of this access under. */
uint64_t totals_type_key(const struct type_table *table, const struct access *access);
