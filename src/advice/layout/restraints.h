/* What a record's source forbids a new order to do. Members go by their numbers in the type. */
#pragma once

#include "base/vector.h"

struct precedence {
	uint32_t earlier, later;
};

/* A zeroed one forbids nothing. */
struct restraints {
	VECTOR(uint32_t) pinned; /* each stays in its place, and nothing moves past it */
	VECTOR(uint32_t) tied;	 /* each stays right after the member before it */
	VECTOR(struct precedence) precedences;
};

static inline void restraints_deinit(struct restraints *restraints)
{
	vector_deinit(&restraints->pinned);
	vector_deinit(&restraints->tied);
	vector_deinit(&restraints->precedences);
}
