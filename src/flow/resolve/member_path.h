/* The way from a type down to the member that an access touches. */
#pragma once

#include "flow/infer/layout.h"

/* How an access sits on the member that it starts in, worst first. */
enum __attribute__((packed)) fit {
	FIT_NONE,
	FIT_STORAGE, /* in an array of bytes, but wider than one */
	FIT_PART,
	FIT_SEVERAL,
	FIT_EXACT,
};

enum __attribute__((packed)) index_fit {
	INDEX_FITS_NO_ARRAY,
	INDEX_FITS_LOOSELY, /* the stride divides an element's size */
	INDEX_FITS,	    /* it is a whole number of elements */
	INDEX_FITS_EXACTLY,
};

struct level {
	struct source_type *record;
	struct source_field *field;
};

enum { MAX_NAMED_ALTERNATIVES = 4 };

/* Members of one record that nothing tells apart. The first stands for them in the levels. */
struct alternatives {
	const char *names[MAX_NAMED_ALTERNATIVES];
	/* Under 2 if the member is certain. It stops at MAX_NAMED_ALTERNATIVES + 1. */
	uint8_t count;
	uint8_t level;
};

struct member_path {
	struct source_type *root;
	struct source_type *leaf;    /* a scalar, or a union whose arms tie */
	struct source_type *content; /* the scalar that starts there, if that is certain */
	uint64_t offset; /* in `root`, at the first element of an array that is indexed */
	uint64_t element, element_count; /* where the constant offset lies in that array */
	uint8_t depth, hints_passed;
	uint8_t root_depth; /* during the search: the levels outside an element in raw storage */
	enum fit fit;
	enum index_fit index_fit;
	bool has_choices; /* members overlap on the way */
	bool is_guessed;  /* one of them won by at most NARROW_LEAD */
	bool is_in_array;
	struct alternatives alternatives;
	struct level levels[MAX_NESTING];
};

/* Copies only the levels in use. */
void member_path_copy(struct member_path *to, const struct member_path *from);
void alternatives_add(struct alternatives *alternatives, const char *name);
/* Adds, as alternatives, the members of like type that lie one stride away. False if none does. */
bool member_path_spread(struct member_path *path, uint64_t stride);

static inline bool member_path_is_bit_field(const struct member_path *path)
{
	return path->depth && path->levels[path->depth - 1].field->bit_size;
}

/* The innermost member that has a name, or null. */
const struct level *member_path_named_level(const struct member_path *path);
/* Whether two paths end in members of one name. */
bool member_path_same_name(const struct member_path *left, const struct member_path *right);
