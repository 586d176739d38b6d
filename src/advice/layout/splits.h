/* Where a record would do better in two parts than in any order. */
#pragma once

#include "advice/layout/proposal.h"
#include "advice/records.h"

typedef VECTOR(uint32_t) member_numbers;

/* Members to move behind a pointer. */
struct cold_part {
	member_numbers members; /* empty if that is not worth it */
	uint64_t bytes;
	uint64_t size_after; /* of the rest with the pointer, in an order with no holes */
};

/* A loop over an array of the record, which uses a small part of each element. */
struct sparse_loop {
	const char *function;
	member_numbers members;
	uint64_t used_bytes;
	uint64_t fetched_bytes; /* for each element, in whole cache lines */
	double share;		/* see observe_share() */
};

struct splits {
	struct cold_part cold;
	VECTOR(struct sparse_loop) loops; /* the hottest first */
};

/* Fills a zeroed `splits`. Thread-safe. */
void splits_find(struct splits *splits, const struct profile *profile,
		 const struct sampled_record *record, const struct proposal *proposal,
		 const struct usage *usage, uint32_t line_size);
void splits_deinit(struct splits *splits);
