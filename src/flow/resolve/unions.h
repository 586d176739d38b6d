/* Chooses among members that overlap: a union's arms, an enum's variants, bit-fields. */
#pragma once

#include "flow/resolve/member_path.h"

/* A lead of no more than this comes from a habit of programmers, not from the code. */
enum { UNION_NARROW_LEAD = 2 };

/*
 * How well a path suits an access. The choice is at level `first`, and `offset` is in its record.
 */
int union_arm_score(const struct member_path *arm, unsigned first, uint64_t offset,
		    const struct probe *probe);
/* Whether a bit-field has any of the chosen bits of an access at this offset in its record. */
bool field_has_chosen_bits(const struct source_field *field, uint64_t offset, uint64_t chosen);
