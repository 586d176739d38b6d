/* Proposals for a profile's types, ranked by what they can gain. */
#pragma once

#include "advice/layout/splits.h"
#include "advice/layout/unread.h"

struct layout_options {
	const char *type;     /* as the user typed it; null for every struct */
	const char *kept;     /* names of members, with commas between; or null */
	double percent_limit; /* with no `type`: the least share of a type that is looked at */
	bool wants_hints;     /* looks for splits and unread members too */
};

struct layout_advice {
	const struct sampled_record *record;
	struct usage usage;
	struct proposal proposal;
	struct splits splits;
	struct unread unread;
	double share; /* see observe_share() */
	/*
	 * The share, times the part of its line visits or bytes that is saved: a rank, no forecast.
	 */
	double gain;
	bool has_gain; /* enough to be ranked by */
};

struct layout {
	const struct profile *profile;
	struct sampled_records records;
	VECTOR(struct layout_advice) advice; /* the greatest gain first */
	/* With no `type`: the structs that are left out of `advice`. */
	size_t below_limit, without_gain, with_obstacle;
	uint32_t line_size;
	bool knows_threads; /* the recording could show contention */
};

/* The profile must have been read with `wants_replay`. Release the result whatever happens. */
MUST_USE struct error *layout_init(struct layout *layout, struct profile *profile,
				   const struct layout_options *options);
void layout_deinit(struct layout *layout);

static inline bool layout_advice_has_hints(const struct layout_advice *advice)
{
	return unread_has_claims(&advice->unread) || advice->splits.cold.members.count ||
	       advice->splits.loops.count;
}
