/* A type flattened to its scalars, by which calling conventions classify it. */
#pragma once

#include "types/source_type.h"

enum scalar_kind {
	SCALAR_INTEGER, /* or a pointer, or a bit-field */
	SCALAR_FLOAT,	/* or half of a complex number */
	SCALAR_LONG_DOUBLE,
	SCALAR_VECTOR,
};

struct scalar {
	uint64_t offset, size;
	enum scalar_kind kind;
};

/* As many as the largest value in general registers has bytes, for a union of four arms. */
enum { MAX_SCALARS = 64 };
enum { LARGEST_HOMOGENEOUS_MEMBER = 16 }; /* a vector register */

struct scalar_layout {
	struct scalar scalars[MAX_SCALARS]; /* the first ones */
	uint32_t count;
	uint64_t alignment; /* as if nothing were packed */
	bool is_misaligned; /* packing has moved a scalar off its alignment */
	bool has_empty_member;
	/* There are more scalars than are listed, or parts that compilers do not class alike. */
	bool is_in_doubt;
};

void scalar_layout_of(struct source_type *type, struct scalar_layout *layout);
/* Whether `size` bytes are at most so many floats or short vectors of one size, with no padding. */
bool scalar_layout_is_homogeneous(const struct scalar_layout *layout, uint64_t size,
				  unsigned max_members);

static inline uint32_t scalar_count(const struct scalar_layout *layout, enum scalar_kind kind)
{
	uint32_t count = 0;
	for (uint32_t i = 0; i < layout->count; i++)
		count += layout->scalars[i].kind == kind;
	return count;
}
