/* Finds what a callee touches inside the type that its caller knows, and names the way to it. */
#pragma once

#include "base/text.h"
#include "model/types.h"

/* The members from an outer type inward. */
struct embedding {
	uint32_t numbers[TYPE_MAX_DEPTH];
	unsigned depth;
	bool has_array; /* one of the members is an array */
	bool is_short;	/* it ends at a union, several of whose arms fit */
	bool is_scalar; /* it ends at a scalar that is no array's element */
	bool is_guessed;
};

/* How far the bytes that a callee touches go on from their offset. */
enum extent {
	EXTENT_EXACT,
	EXTENT_BUFFER, /* any distance */
	EXTENT_STRING, /* within an array of characters, if one starts there */
};

/* False unless `outer` is, or holds at that offset, a record of the type `inner`. */
bool embedding_of_record(const struct type_table *table, type_id outer, uint64_t offset,
			 type_id inner, struct embedding *found);
/* For bytes with no type of their own. False if they lie outside the record `outer`. */
bool embedding_of_bytes(const struct type_table *table, type_id outer, uint64_t offset,
			uint32_t size, enum extent extent, struct embedding *found);
/* Appends the members' path and route, written as in an access. */
void embedding_describe(const struct type_table *table, type_id outer,
			const struct embedding *embedding, struct text *path, struct text *route);
