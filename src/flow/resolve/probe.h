/* What the code around an access shows of it. */
#pragma once

#include "flow/infer/inference.h"

/* How the accesses through a pointer would fall in a type; see footprint.h. */
struct footprint_fit {
	uint8_t exact;	 /* on a member of their own size and kind */
	uint8_t partial; /* on a part of an integer, as a test of flags may be */
	uint8_t outside; /* beyond the type */
	uint8_t misfits;
};

/* The evidence by which to choose among members that overlap. Only the size is required. */
struct probe {
	uint32_t size;
	enum data_class data;
	uint8_t uses;	      /* of the value that is loaded or stored */
	uint64_t chosen_bits; /* see bit_fields.h */
	struct indexing index;
	const struct memref *memref;
	const struct type_idioms *idioms;
	struct search_memo *memo;
	/* Other claims about the address. A path that leads through one of them is preferred. */
	const struct claim *hints;
	size_t hint_count;
	/* Claims about the value. */
	const struct claim *contents;
	size_t content_count;
	/* Set for the winning claim alone, since the evidence that needs them is slow to find. */
	const struct inference *inference;
	struct footprint_fit (*footprint_fit)(const struct inference *inference,
					      struct term pointer, struct source_type *type,
					      int64_t offset);
};

struct probe memref_probe(const struct inference *inference, const struct memref *memref);
/* Whether the address has an index with only two values. */
bool memref_has_two_way_index(const struct inference *inference, const struct memref *memref);
