/* The members that threads contend for: contests, joined where they have a subject in common. */
#pragma once

#include "advice/sharing/contests.h"

struct traffic {
	uint64_t reads, writes; /* samples; one that reads and writes is a write */
	uint64_t hitm;
};

struct party_thread {
	struct traffic traffic;
	uint32_t tid;
	const char *comm;
};

struct party_site {
	struct traffic traffic;
	const struct profile_site *site;
};

/* One subject's part in a finding. Its lists are busiest first. */
struct party {
	struct traffic traffic;
	const struct profile_site *site; /* gives its type and member */
	const char *name;		 /* the subject's */
	uint64_t offset;		 /* likewise, in the type */
	bool is_lock;
	VECTOR(struct party_thread) threads;
	VECTOR(struct party_site) sites; /* their source lines are loaded */
	/* The owned sites, summed by chain of callers. Each sum names its busiest site. */
	VECTOR(struct party_site) callers;
};

struct finding {
	struct traffic traffic;
	enum sharing_kind kind;
	enum sharing_scope scope;
	const struct profile_type
		*type; /* of the busiest party that has one, structs first; or null */
	VECTOR(struct party) parties; /* those of `type` first, by offset */
	struct counts *counts;
	uint64_t overlaps;
};

struct sharing {
	const struct profile *profile;
	VECTOR(struct finding) findings; /* busiest first */
	uint64_t samples, addressed_samples, hitm_samples, concurrent_samples;
	uint64_t threadless_samples; /* with an address, but no thread or process */
	bool knows_cpus;
};

/* The profile must have been read with `wants_replay`. Release the result whatever happens. */
MUST_USE struct error *sharing_init(struct sharing *sharing, struct profile *profile);
void sharing_deinit(struct sharing *sharing);

static inline uint64_t traffic_samples(const struct traffic *traffic)
{
	return traffic->reads + traffic->writes;
}
