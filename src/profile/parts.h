/* A few sites at a time: a type's hits by member, a scalar's by function, a union's by offset. */
#pragma once

#include "profile/profile.h"

enum part_kind {
	PART_BY_NAME,  /* the member's path; for a scalar, the function */
	PART_BY_BYTES, /* the offset and size of the access */
};

struct part {
	site_list sites;
	struct counts *counts;
};

/* Hottest first. */
typedef VECTOR(struct part) part_list;

/*
 * Parts the sites of a type that stop at `node`, or all of them if that is null. Beyond the `limit`
 * hottest by `event`, the rest make one more part; returns how many are in that one.
 */
size_t parts_init(part_list *parts, const struct profile_type *type, const struct member_node *node,
		  enum part_kind kind, size_t event, size_t limit);
void parts_deinit(part_list *parts);
/* What PART_BY_NAME goes by. It is empty for accesses that name no member. */
const char *part_name(const struct part *part);
/* Appends its name as people read it. */
void part_show(const struct part *part, struct text *text);
