/* Recordings in, hits out. Memory follows the number of distinct sites, not of samples. */
#pragma once

#include "base/error.h"
#include "input/common/samples.h"

struct recording_options {
	const char *const *paths; /* merged; "-" is standard input */
	size_t path_count;
	const char *list_binary; /* the ELF file of an address list or a pprof profile, or null */
	unsigned context_fields; /* of enum context_field */
	const char *times;	 /* the ranges of --time, or null for all samples */
	enum history_measure history;
	bool wants_callers;
	const char *symfs, *debug_dir; /* where to look for frame descriptions; each may be null */
	bool wants_branches;
	bool wants_replay; /* keeps standard input, for recording_replay() */
};

/*
 * Warnings go to standard error. A recording with no samples is a failure. After a failure there is
 * nothing to release.
 */
MUST_USE struct error *recording_read(struct recording *recording,
				      const struct recording_options *options);
void recording_deinit(struct recording *recording);
/* The path, or null if the recording does not give it. */
const char *recording_cgroup(const struct recording *recording, cgroup_number cgroup);

/*
 * Streams the samples again, one file after another, each in time order. Callgrind files and
 * address lists hold only sums, and give none.
 */
MUST_USE struct error *recording_replay(struct recording *recording,
					void (*visit)(void *context, const struct sample *sample),
					void *context);
