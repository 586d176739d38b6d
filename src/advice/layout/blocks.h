/* The pieces of a record that move as one, and those that may not move at all. */
#pragma once

#include "advice/layout/placement.h"
#include "advice/layout/restraints.h"
#include "advice/layout/usage.h"

/* Why a member stays in its place. No other member moves past it. */
enum anchor {
	ANCHOR_NONE,
	ANCHOR_CAST,   /* the first member, and a record */
	ANCHOR_HEADER, /* another record begins with the same members */
	ANCHOR_OPEN_END,
	ANCHOR_LINE,	/* it is aligned to a cache line */
	ANCHOR_MARKER,	/* an array of no length, before the end */
	ANCHOR_PADDING, /* an unused array, named as padding */
	ANCHOR_ASKED,
	ANCHOR_SOURCE, /* see restraints.h */
	ANCHOR_COUNT,
};

/* A data member, a run of bit-fields, or members that the source ties together. */
struct block {
	uint32_t first, count;
	uint32_t alignment;
	uint64_t size;
	enum anchor anchor;
	bool starts_with_bit_field, ends_in_bit_field;
	bool may_collide; /* at offset 0, with an empty base of the same type */
	double weight;	  /* of its uses */
	bool is_hot;
};

struct blocks {
	struct block *items; /* in their present order */
	uint32_t count;
};

struct blocks_request {
	type_id type;
	const struct placement_rules *rules;
	const struct usage *usage;
	const char *kept; /* names of members, with commas between; or null */
	uint32_t line_size;
	const struct restraints *restraints;
};

void blocks_init(struct blocks *blocks, struct shapes *shapes,
		 const struct blocks_request *request);
void blocks_deinit(struct blocks *blocks);

const char *anchor_name(enum anchor anchor);
const char *anchor_meaning(enum anchor anchor);
