/* Finds the member at an offset in a type. */
#pragma once

#include "flow/infer/claims.h"
#include "flow/resolve/footprint.h"

/* What is known of an access, by which to choose among members that overlap. */
struct probe {
	uint32_t size;
	enum data_class data;
	uint8_t uses;	      /* of the value that it moves */
	uint64_t chosen_bits; /* see bits.h */
	struct indexing index;
	/* Other claims about the address. A path that leads through one of them is preferred. */
	const struct claim *hints;
	size_t hint_count;
	/* Claims about the value that it moves. */
	const struct claim *contents;
	size_t content_count;
	/* If set, the accesses through `content` count too. */
	const struct footprints *footprints;
	struct term content;
	const struct memref *memref; /* null if no instruction is meant */
	/* If set, the branches before the touch count too. */
	const struct inference *inference;
};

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

enum { MAX_LEVELS = 32, MAX_NAMED_ALTERNATIVES = 4 };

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
	bool is_guessed;  /* one of them won by next to nothing */
	bool is_in_array;
	struct alternatives alternatives;
	struct level levels[MAX_LEVELS];
};

/* The offset may lie past the end of a type that ends in a flexible array. */
bool member_path_locate(struct member_path *path, struct source_type *type, uint64_t offset,
			const struct probe *probe);
/* Widens a place to the like members that lie one stride away, if there are any. */
bool member_path_spread(struct member_path *path, uint64_t stride);
/* Whether the byte at `offset` in `outer` is the byte at `inner_offset` in an `inner`. */
bool member_path_holds(struct source_type *outer, uint64_t offset, struct source_type *inner,
		       uint64_t inner_offset);
/* The outermost member, or element, that starts at this offset inside the type; or null. */
struct source_type *member_path_starting_at(struct source_type *type, uint64_t offset);

static inline bool member_path_is_bit_field(const struct member_path *path)
{
	return path->depth && path->levels[path->depth - 1].field->bit_size;
}

/* The innermost member that has a name, or null. */
const struct level *member_path_named_level(const struct member_path *path);
/* Whether two places end in members of one name. */
bool member_path_same_name(const struct member_path *left, const struct member_path *right);
