/* What every reader fills: the recording's events, binaries and hits, without repeats. */
#pragma once

#include "input/common/hit_table.h"

struct tally {
	struct recording *recording;
	struct hit_table hits;
	struct map events, binaries, branch_runs, cgroups; /* from a key to an index plus one */
	size_t input;					   /* which input is being read */
	struct time_filter *times; /* of that input, or null for all its samples */
	VECTOR(char *) warnings;   /* held back, since an input may be read more than once */
};

void tally_init(struct tally *tally, struct recording *recording, unsigned context_fields);
/* Leaves the recording alone. */
void tally_deinit(struct tally *tally);

/* Events of one name are one event in all inputs; `occurrence` parts those within an input. */
event_index tally_event(struct tally *tally, const struct event *event, uint64_t occurrence);
/* `key` stands for the binary within the current input. The identity's strings are copied. */
binary_index tally_binary(struct tally *tally, uint64_t key,
			  const struct binary_identity *identity);
/* `id` is the kernel's, within the current input. A sample may come before its cgroup's path. */
cgroup_number tally_cgroup(struct tally *tally, uint64_t id);
void tally_name_cgroup(struct tally *tally, uint64_t id, const char *path);
const char *tally_string(struct tally *tally, const char *string);

void tally_branch_run(struct tally *tally, const struct branch_run *run);
/* Keeps the first size that a processor could have. */
void tally_cache_line_size(struct tally *tally, uint64_t size);
void tally_warn(struct tally *tally, const char *format, ...) PRINTF_LIKE(2);

/* Joins the binaries that turned out to be one, and sums the events. */
void tally_finish(struct tally *tally);
