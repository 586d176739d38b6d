/*
 * What debug information lets one conclude about a record's alignment and padding. It does not
 * say whether a struct is packed or a class is plain data, so each answer is a range.
 */
#pragma once

#include "model/types.h"

struct record_shape {
	uint32_t least_alignment, most_alignment;
	uint64_t data_size; /* without the tail padding that a derived class might reuse */
	bool is_empty;
	bool has_empty_part; /* it is, or holds, an empty class */
	bool has_virtual_base;
	bool has_unknown_part; /* a member, at any depth, whose type is only declared */
	bool is_not_plain;     /* for certain: it has a base or a vtable */
	bool ends_in_base;
	bool ends_open; /* in an array that may run on past its end */
};

/* Remembers each shape, since a record can be reached along very many paths. */
struct shapes {
	const struct type_table *table;
	struct arena arena;
	struct map by_type;
};

void shapes_deinit(struct shapes *shapes);
const struct record_shape *shapes_of(struct shapes *shapes, type_id record);

/* The alignment of the member's type, as a range. */
uint32_t shapes_least_alignment(struct shapes *shapes, const struct member *member);
uint32_t shapes_most_alignment(struct shapes *shapes, const struct member *member);
/* A flexible array, its older spelling `[1]`, or a record that ends in one. */
bool shapes_ends_open(struct shapes *shapes, const struct member *member);

static inline uint64_t round_up(uint64_t value, uint64_t power_of_two)
{
	return (value + power_of_two - 1) & -power_of_two;
}

/* The largest power of two, up to `alignment`, that divides `value`. */
static inline uint32_t alignment_dividing(uint32_t alignment, uint64_t value)
{
	value |= alignment ?: 1;
	return (uint32_t)(value & -value);
}
