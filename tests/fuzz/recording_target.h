/* What the targets for the kinds of recording share. */
#pragma once

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz.h"
#include "input/recording.h"

static void require(bool holds)
{
	if (!holds)
		abort();
}

static void count_sample(void *count, const struct sample *sample)
{
	(void)sample;
	++*(uint64_t *)count;
}

static uint64_t check_hits(const struct recording *recording)
{
	uint64_t in_events = 0, in_hits = 0;
	vector_for_each(event, &recording->events)
		in_events += event->samples;
	vector_for_each(hit, &recording->hits) {
		require(hit->event < recording->events.count);
		require(hit->site.binary < recording->binaries.count);
		require(hit->context.comm <= recording->strings.strings.count);
		size_t depth = 0;
		for (caller_number at = hit->caller; at;
		     at = recording_caller(recording, at)->outer)
			require(at <= recording->callers.count && ++depth <= MAX_CALLERS);
		in_hits += hit->samples;
	}
	vector_for_each(caller, &recording->callers)
		require(caller->call.binary < recording->binaries.count);
	vector_for_each(run, &recording->branch_runs)
		require(run->first.binary < recording->binaries.count);
	vector_for_each(binary, &recording->binaries)
		require(binary->path && binary->name && binary->build_id.size <= BUILD_ID_CAPACITY);
	require(in_events == in_hits);
	return in_hits;
}

/* Reads `prefix` and then the bytes as one file. A replay must give the same samples or none. */
static void read_recording(const char *prefix, const uint8_t *bytes, size_t size,
			   const char *list_binary)
{
	int descriptor = memfd_create("recording", 0);
	require(dprintf(descriptor, "%s", prefix) >= 0);
	require(write(descriptor, bytes, size) == (ssize_t)size);
	char path[32];
	snprintf(path, sizeof(path), "/proc/self/fd/%d", descriptor);
	const struct recording_options options = {
		.paths = (const char *[]){ path, path },
		.path_count = size % 4 == 1 ? 2 : 1,
		.list_binary = list_binary,
		.context_fields = CONTEXT_COMM | CONTEXT_PID | CONTEXT_TID | CONTEXT_CPU,
		.wants_callers = true,
		.wants_branches = true,
		.wants_replay = true,
	};
	struct recording recording;
	struct error *error = recording_read(&recording, &options);
	if (!error) {
		uint64_t counted = check_hits(&recording), replayed = 0;
		require(!recording_replay(&recording, count_sample, &replayed));
		require(!replayed || replayed == counted);
		recording_deinit(&recording);
	}
	error_destroy(error);
	close(descriptor);
}
