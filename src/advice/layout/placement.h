/*
 * Where a compiler puts a record's members, by the rules that the System V x86-64, AAPCS64 and
 * Itanium C++ ABIs share, or by Go's.
 *
 * Rules are accepted for a type only if they reproduce its present layout. Where the present
 * layout leaves an alignment open and a new position depends on it, the position carries an
 * alignment that the declaration must spell out, so that it holds either way.
 */
#pragma once

#include "advice/layout/shape.h"

/* Why no order can be proposed. */
enum obstacle {
	OBSTACLE_NONE,
	OBSTACLE_UNION,
	OBSTACLE_RUST,
	OBSTACLE_UNDECLARED,
	OBSTACLE_HOST_LAYOUT,
	OBSTACLE_VIRTUAL_BASE,
	OBSTACLE_INCOMPLETE,
	OBSTACLE_UNEXPLAINED,
	OBSTACLE_NAMELESS,
	OBSTACLE_TOO_LARGE,
};

/* With those of the records that are declared inside it. The search is quadratic in this. */
enum { PLACEMENT_MAX_MEMBERS = 4096 };

struct member_rule {
	uint32_t alignment;
	uint32_t least_alignment; /* that it is sure to get with no attribute */
	bool is_spelled;	  /* it needs an `aligned` attribute wherever it is */
	bool is_lowered;	  /* and a `packed` one, as its type may ask for more */
	bool is_overlaid;	  /* an empty class that `[[no_unique_address]]` puts at offset 0 */
	uint64_t lent_padding; /* bytes at its end that `[[no_unique_address]]` gives to others */
	bool starts_unit;      /* a bit-field that must follow one of no width */
};

struct placement_rules {
	const struct type *type;
	const struct member *members;
	struct member_rule *member_rules;
	uint32_t first_data;   /* the members before it are bases and the vtable pointer */
	uint32_t first_stored; /* the first data member that is not overlaid */
	uint64_t least_start, most_start; /* the first byte that is free for data members */
	bool has_empty_base;		  /* or an overlaid member */
	bool is_packed;
	uint32_t pack; /* of `#pragma pack`, or 0 */
};

/* Release the rules whatever the result. */
enum obstacle placement_rules_init(struct placement_rules *rules, struct shapes *shapes,
				   type_id id);
void placement_rules_deinit(struct placement_rules *rules);

struct position {
	uint64_t bit;
	uint32_t spelled_alignment; /* for an `aligned` attribute or Go's padding; or 0 */
};

/* Places data members one after another. It may be copied, to try a member out. */
struct placer {
	const struct placement_rules *rules;
	uint64_t least_end, end; /* in bits; they differ only before the first member */
	uint32_t least_alignment, alignment;
	bool ends_empty; /* in a Go field of no size */
};

struct placer placer_start(const struct placement_rules *rules);
/* `raised` is an alignment to add to the member's own, or 0. */
struct position placer_add(struct placer *placer, uint32_t number, uint32_t raised);
/* The position of the record's end, with the alignment to spell on the record. */
struct position placer_finish(const struct placer *placer, uint32_t raised);

/* As scripts see it, and as a sentence. */
const char *obstacle_name(enum obstacle obstacle);
const char *obstacle_meaning(enum obstacle obstacle);
