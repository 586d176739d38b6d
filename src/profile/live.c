#include "profile/live.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "profile/join.h"

enum {
	HALF_LIFE_MILLISECONDS = 10000, /* as in perf top at its default delay */
	FADE_MILLISECONDS = 2000,	/* a step passes over every hit, so it is not taken often */
	FIRST_DELAY_MILLISECONDS = 500, /* until there is something to show */
	DELAY_PER_COST = 40,		/* so that updates take 2.5% of a core */
	MAX_JOINS = 16, /* each finds one changed file; with more, the fault is a lasting one */
};

/* Five steps make a half-life. With exp2() here, every run would have to load libm. */
static const double FADE_FACTOR = 0.87055;

struct error *live_profile_init(struct live_profile *live, const struct profile_options *options,
				const struct live_options *sampling)
{
	static const char *const NAMES[] = { "perf's output" };
	*live = (struct live_profile){ .options = *options,
				       .delay = sampling->delay,
				       .may_slow_down = sampling->may_slow_down };
	struct recording_options *recording = &live->options.recording;
	recording->paths = NAMES;
	recording->path_count = ARRAY_SIZE(NAMES);
	profile_options_complete(&live->options);
	TRY(sampler_init(&live->sampler, &sampling->record, sampling->command));

	int ends[2];
	if (pipe2(ends, O_CLOEXEC) < 0)
		return error_create("cannot make a pipe for perf: %s", strerror(errno));
	struct error *error = live_recording_create(ends[0], recording, &live->source)
				      ?: sampler_start(&live->sampler, &sampling->record, ends[1],
						       sampling->command_output);
	close(ends[1]);
	live->faded_at = milliseconds_now();
	live->next_update = live->faded_at + MIN(live->delay, FIRST_DELAY_MILLISECONDS);
	return error;
}

static void snapshot_destroy(struct live_snapshot *snapshot)
{
	if (!snapshot)
		return;
	profile_destroy(snapshot->profile);
	recording_deinit(&snapshot->recording);
	free(snapshot);
}

void live_profile_deinit(struct live_profile *live)
{
	sampler_deinit(&live->sampler);
	snapshot_destroy(live->previous);
	snapshot_destroy(live->latest);
	analyses_deinit(&live->analyses);
	live_recording_destroy(live->source);
}

bool live_profile_poll(struct live_profile *live)
{
	if (live_recording_has_ended(live->source))
		return !live->is_complete;
	sampler_poll(&live->sampler);
	int64_t now = milliseconds_now(), age = now - live->faded_at;
	if (age >= FADE_MILLISECONDS) {
		/* What came during a long analysis has not been seen yet, and is not all old. */
		double factor = 1;
		for (int64_t steps = MIN(age, HALF_LIFE_MILLISECONDS) / FADE_MILLISECONDS; steps--;)
			factor *= FADE_FACTOR;
		live_recording_fade(live->source, factor);
		live->faded_at = now - age % FADE_MILLISECONDS;
	}
	return now >= live->next_update;
}

/* A binary that is overwritten must not end the view of all the others. */
static struct error *join(struct live_profile *live, struct live_snapshot *snapshot)
{
	for (unsigned tries = 1;; tries++) {
		struct error *error = profile_join_any(&live->options, &snapshot->recording,
						       &live->analyses, &snapshot->profile);
		if (!error || tries == MAX_JOINS || !analyses_retire_faulty(&live->analyses))
			return error;
		error_destroy(error);
	}
}

/* The cheaper of two updates counts, since a binary's first analysis does not recur. */
static int64_t next_delay(struct live_profile *live, int64_t cost)
{
	int64_t thrifty = MIN(cost, live->last_cost) * DELAY_PER_COST;
	live->last_cost = cost;
	if (!live->latest)
		return MIN(live->delay, FIRST_DELAY_MILLISECONDS);
	thrifty = MIN(thrifty, HALF_LIFE_MILLISECONDS);
	return live->may_slow_down ? MAX(live->delay, thrifty) : live->delay;
}

/* A binary whose samples have faded is left out of the next profile, and released after that. */
static void release_idle_binaries(struct analyses *analyses, const struct profile *profile)
{
	CLEANUP(map_deinit) struct map used = { 0 };
	CLEANUP(map_deinit) struct map hit = { 0 };
	for (size_t i = 0; i < profile->recording->binaries.count; i++) {
		const struct profile_binary *binary = &profile->binaries[i];
		map_put(&used, (uintptr_t)binary->analysis, true);
		if (binary->has_callers)
			map_put(&hit, (uintptr_t)binary->analysis, true);
	}
	vector_for_each(site, &profile->sites)
		map_put(&hit, (uintptr_t)(*site)->binary->analysis, true);
	analyses_prune(analyses, &used, &hit);
}

struct error *live_profile_update(struct live_profile *live, struct profile **profile)
{
	clock_t started = clock();
	snapshot_destroy(TAKE(live->previous));
	if (live->latest && !live->keeps_idle_binaries)
		release_idle_binaries(&live->analyses, live->latest->profile);
	bool has_ended = live_recording_has_ended(live->source);
	struct live_snapshot *next = ALLOCATE(struct live_snapshot, 1);
	struct error *error =
		live_recording_copy(live->source, &next->recording) ?: join(live, next);
	*profile = next->profile;
	if (next->profile) {
		live->previous = live->latest;
		live->latest = next;
	} else {
		snapshot_destroy(next);
	}
	live->is_complete = has_ended && !error;
	live->next_update =
		milliseconds_now() + next_delay(live, (clock() - started) * 1000 / CLOCKS_PER_SEC);
	return error;
}

struct error *live_profile_check_end(struct live_profile *live)
{
	return sampler_check_end(&live->sampler);
}
