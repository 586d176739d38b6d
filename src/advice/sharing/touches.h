/* Streams a profile's samples again, each with the address of the data that it touched. */
#pragma once

#include "advice/sharing/overlap.h"
#include "advice/sharing/subjects.h"

struct touches {
	struct profile *profile;
	struct subjects subjects;
	uint64_t samples, addressed_samples, hitm_samples;
	uint64_t concurrent_samples; /* taken while another thread ran */
	uint64_t threadless_samples; /* with an address, but not known whose; never fed */
	bool knows_cpus;	     /* some sample says which processor it was on */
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
	return touches->subjects.accessors.items[touch->accessor].site;
}

/* How the bytes of two touches on one line are related. */
enum sharing_scope {
	SCOPE_MEMBERS,	/* they are in one object */
	SCOPE_ELEMENTS, /* in different elements of an array of scalars, or of a member array */
	SCOPE_OBJECTS,	/* in neighbours: elements of an array of structs, variables, allocations */
};

enum sharing_scope touches_scope(const struct touches *touches, const struct touch *a,
				 const struct touch *b);
