/* How a program uses one record: all that the choice of a member order rests on. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/vector.h"

/* Bytes of one of the record's own members, which go wherever it goes. */
struct span {
	uint32_t member;
	uint64_t offset, size; /* within the member; never empty */
};

/* By member and offset, for sorting. */
int span_compare(const void *left, const void *right);

/* One function touches a span. Spans of one function are used together. */
struct use {
	struct span span;
	uint32_t function; /* in `functions` */
	double weight;
};

/* Different threads use the two spans at the same time, and at least one writes. */
struct rivalry {
	struct span spans[2];
	bool shares_line; /* now; otherwise they only must not come to */
};

struct usage {
	VECTOR(const char *) functions;
	VECTOR(struct use) uses;
	VECTOR(struct rivalry) rivalries;
	double *member_percents;   /* of the record's samples, by member */
	bool has_rival_neighbours; /* threads' own objects of this type meet on a line */
};

void usage_deinit(struct usage *usage);

/* Adds a use, unless one from the number `first` on has its place. */
void usage_add_once(struct usage *usage, size_t first, const struct use *use);
/* Leaves out one that is known, and one within a member, which no order can mend. */
void usage_add_rivalry(struct usage *usage, const struct rivalry *rivalry);

/* Joins equal uses, drops the faintest, and sorts the rest by function and falling weight. */
void usage_settle(struct usage *usage);
/* The weight from which a use counts as hot. */
double usage_hot_weight(const struct usage *usage);
