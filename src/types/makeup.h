/* What calling conventions ask of a type: its scalars, and whether C++ may copy it bit by bit. */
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

struct makeup {
	struct scalar scalars[MAX_SCALARS]; /* the first ones */
	uint32_t count;
	uint64_t alignment; /* as if nothing were packed */
	bool is_misaligned; /* packing has moved a scalar off its alignment */
	bool has_empty_member;
	/* There are more scalars than are listed, or parts that compilers do not class alike. */
	bool is_in_doubt;
};

void makeup_of(struct source_type *type, struct makeup *makeup);

/* Ordered so that a class has the greatest of its parts'. */
enum triviality { TRIVIAL, TRIVIALITY_UNKNOWN, NON_TRIVIAL };

/* The Itanium C++ ABI passes what is "non-trivial for the purposes of calls" by its address. */
enum triviality triviality_of(struct source_type *type);
