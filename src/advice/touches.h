/* Streams a profile's samples again, each with the address of the data that it touched. */
#pragma once

#include "advice/overlap.h"
#include "profile/profile.h"

/* What a touch is of: a member, a scalar variable, or whatever one function touches untyped. */
struct subject {
	const struct profile_site *site; /* the first that touched it */
	const char *name; /* the member's path, else a scalar's variable; may be empty */
	const struct member_node *array; /* the outermost that it is part of, or null */
	uint64_t slack;			 /* how far unknown indexes can move it from its offset */
};

/* An instruction that touches. */
struct accessor {
	const struct profile_site *site;
	uint32_t subject;
	bool is_write;
};

struct touches {
	struct profile *profile;
	VECTOR(struct subject) subjects;
	VECTOR(struct accessor) accessors;
	struct map subject_numbers, accessor_numbers;
	uint64_t samples, addressed_samples, hitm_samples;
	uint64_t concurrent_samples; /* taken while another thread ran */
	bool is_usable;		     /* some sample has a time, and a data address or registers */
};

/* Whether the recording has data addresses, or registers to work them out from. */
bool touches_are_recorded(const struct profile *profile);

/*
 * Feeds `lines` with touches whose place is their cache line, and `objects`, unless it is null,
 * with those of struct members, whose place is their object. Start with a zeroed struct.
 */
MUST_USE struct error *touches_replay(struct touches *touches, struct profile *profile,
				      struct overlap_detector *lines,
				      struct overlap_detector *objects);
void touches_deinit(struct touches *touches);

static inline const struct profile_site *touches_site(const struct touches *touches,
						      const struct touch *touch)
{
	return touches->accessors.items[touch->accessor].site;
}

/* How the bytes of two touches on one line are related. */
enum sharing_scope {
	SCOPE_MEMBERS,	/* they are in one object */
	SCOPE_ELEMENTS, /* in different elements of an array of scalars, or of a member array */
	SCOPE_OBJECTS,	/* in neighbours: elements of an array of structs, variables, allocations */
};

enum sharing_scope touches_scope(const struct touches *touches, const struct touch *a,
				 const struct touch *b);
