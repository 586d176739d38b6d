/*
 * Makes a profile, in three steps:
 *
 *	read	recording_read() sums the samples into hits.
 *	analyse	`struct analyses` gains the facts of the functions that were hit, and of
 *		the callers that may own their accesses (owners.h).
 *	join	Each hit is put down to a site, and the sites are summed by member and type.
 *
 * create.h does all three once. live.h keeps one `struct analyses`, and joins again as
 * samples arrive.
 */
#pragma once

#include "profile/profile.h"

/*
 * Analyses what is new to `analyses`, and joins. The profile borrows both sources, and the
 * recording must not change while it lasts. It was read after profile_options_complete().
 */
MUST_USE struct error *profile_join(const struct profile_options *options,
				    struct recording *recording, struct analyses *analyses,
				    struct profile **profile);

/* Likewise, but with no sample to show it succeeds, and leaves `profile` alone. */
MUST_USE struct error *profile_join_any(const struct profile_options *options,
					struct recording *recording, struct analyses *analyses,
					struct profile **profile);

/* One sample of recording_replay(), as the profile has counted it. */
struct placed_sample {
	const struct profile_site *site;
	struct origin origin;
	uint64_t load_bias; /* an address in the process less its ELF address */
	uint32_t event;	    /* in the profile's `events` */
};

/* False if the selection leaves the sample out. */
bool profile_place_sample(const struct profile *profile, const struct sample *sample,
			  struct placed_sample *placed);
