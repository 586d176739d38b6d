/* Recordings in, hits out. Memory follows the number of distinct sites, not of samples. */
#pragma once

#include "base/error.h"
#include "input/common/samples.h"

struct recording_options {
	const char *const *paths; /* merged; "-" is standard input */
	size_t path_count;
	const char *list_binary; /* the ELF file of --binary, or null */
	unsigned context_fields; /* of enum context_field */
	const char *times;	 /* the ranges of --time, or null for all samples */
	enum history_measure history;
	bool wants_callers;
	const char *vmlinux, *symfs, *debug_dir; /* for readers that open binaries; may be null */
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
 * Streams the samples again, one file after another, each in time order. Only perf.data gives
 * any, since no other format has data addresses or registers.
 */
MUST_USE struct error *recording_replay(struct recording *recording,
					void (*visit)(void *context, const struct sample *sample),
					void *context);
