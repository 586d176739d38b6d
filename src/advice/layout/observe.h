/* From a profile to how each record is used. */
#pragma once

#include "advice/layout/usage.h"
#include "advice/records.h"
#include "advice/sharing/contests.h"

/* What the recording shows of threads. With no data addresses, both are empty. */
struct contention {
	struct touches touches;
	struct contests on_lines, in_objects;
};

/* Release it whatever the result. It must stay where it is. */
MUST_USE struct error *contention_init(struct contention *contention, struct profile *profile);
void contention_deinit(struct contention *contention);

/* Fills and settles a zeroed usage. Thread-safe. */
void observe_usage(struct usage *usage, const struct profile *profile,
		   const struct sampled_record *record, const struct contention *contention,
		   uint32_t line_size);

/* Of all samples, from 0 to 100. With simulated counts, of the level 1 misses. */
double observe_share(const struct profile *profile, const struct counts *counts);
/* What that is a share of: "samples" or "L1 misses". */
const char *observe_share_unit(const struct profile *profile);
