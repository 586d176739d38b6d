/* What lies at each byte of a type, and how hot it is. */
#pragma once

#include "profile/profile.h"

struct byte_heat {
	enum byte_kind { BYTE_HOLE, BYTE_COLD, BYTE_HIT } kind;
	double percent; /* the innermost member's share of the type */
};

struct byte_heat byte_heat_max(struct byte_heat left, struct byte_heat right);

/* An array's elements share its heat evenly. Of a union's arms, the hottest counts. */
struct byte_heat byte_map_at(const struct profile_type *type, size_t event, uint64_t offset);
/* The share of the type's accesses that start in these bytes. */
double byte_map_share(const struct profile_type *type, size_t event, uint64_t offset,
		      uint64_t size);
