/* Numbers the things that threads can contend for, and the instructions that touch them. */
#pragma once

#include "profile/profile.h"

/* What a touch is of: a member, a scalar variable, or whatever one function touches untyped. */
struct subject {
	const struct profile_site *site; /* the first that touched it */
	const char *name; /* the member's path, else a scalar's variable; may be empty */
	const struct member_node *node; /* what the name is of; null with no type */
	bool is_lock; /* a whole lock with an owner, whichever of its words is touched */
	const struct member_node *array; /* the outermost that it is part of, or null */
	uint64_t slack;			 /* how far unknown indexes can move it from its offset */
};

/* An instruction that touches. */
struct accessor {
	const struct profile_site *site;
	uint32_t subject;
	bool is_write;
};

/* Zeroed but for `arena`, which takes the names, it has none. */
struct subjects {
	struct arena *arena;
	VECTOR(struct subject) list;
	VECTOR(struct accessor) accessors;
	struct map subject_numbers, accessor_numbers;
};

void subjects_deinit(struct subjects *subjects);
/* The site's number in `accessors`. It is added if it is new, and so is its subject. */
uint32_t subjects_accessor(struct subjects *subjects, const struct profile_site *site);
