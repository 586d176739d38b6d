#include "input/live.h"

#include <pthread.h>
#include <string.h>
#include <time.h>

#include "base/file_time.h"
#include "base/memory.h"
#include "input/perf/header_reader.h"
#include "input/perf/reader.h"

/* For putting records in time order. It holds a round of several hundred processors. */
enum { WINDOW = 256 << 20 };

struct live_recording {
	pthread_t thread;
	/* Guards all below. The thread holds it, except while it waits for bytes. */
	pthread_mutex_t lock;
	struct source source;
	struct recording recording;
	struct tally tally;
	struct perf_reading reading;
	struct map copy_keys;
	struct error *error;
	bool has_ended;
	VECTOR(int64_t) first_seen; /* for each binary, in nanoseconds since 1970 */
	double owed;		    /* the fraction of a sample that fading has rounded away */
};

static void *read_stream(void *context)
{
	struct live_recording *live = context;
	pthread_mutex_lock(&live->lock);
	if (perf_header_is_present(&live->source))
		live->error = perf_read(&live->tally, &live->source, &live->reading);
	live->has_ended = true;
	source_close(&live->source);
	pthread_mutex_unlock(&live->lock);
	return NULL;
}

static void release(struct live_recording *live)
{
	error_destroy(live->error);
	source_close(&live->source);
	tally_deinit(&live->tally);
	recording_deinit(&live->recording);
	map_deinit(&live->copy_keys);
	vector_deinit(&live->first_seen);
	pthread_mutex_destroy(&live->lock);
	free(live);
}

struct error *live_recording_create(int descriptor, const struct recording_options *options,
				    struct live_recording **created)
{
	struct live_recording *live = ALLOCATE(struct live_recording, 1);
	pthread_mutex_init(&live->lock, NULL);
	source_adopt(&live->source, descriptor, "perf's output");
	live->source.lock = &live->lock;
	live->reading = (struct perf_reading){
		.wants_callers = options->wants_callers,
		.search = { .symfs = options->symfs, .debug_dir = options->debug_dir },
		.window = WINDOW,
		.copy_keys = &live->copy_keys,
		.is_live = true,
	};
	live->recording.history = (struct history){ .measure = options->history, .slides = true };
	tally_init(&live->tally, &live->recording, options->context_fields);
	int cause = pthread_create(&live->thread, NULL, read_stream, live);
	if (cause) {
		release(live);
		return error_create("cannot start a thread to read samples: %s", strerror(cause));
	}
	*created = live;
	return NULL;
}

void live_recording_destroy(struct live_recording *live)
{
	if (!live)
		return;
	pthread_join(live->thread, NULL);
	release(live);
}

bool live_recording_has_ended(struct live_recording *live)
{
	pthread_mutex_lock(&live->lock);
	bool has_ended = live->has_ended;
	pthread_mutex_unlock(&live->lock);
	return has_ended;
}

/* One hit's rounding is carried to the next, so that hits of one sample fade as fast as others. */
static void fade_hit(struct hit *hit, double share, double *owed)
{
	if (!hit->samples)
		return;
	double due = (double)hit->samples * share + *owed;
	uint64_t kept = MIN((uint64_t)due, hit->samples);
	double ratio = (double)kept / (double)hit->samples;
	*owed = due - (double)kept;
	hit->samples = kept;
	hit->period = (uint64_t)((double)hit->period * ratio);
	hit->weight = (uint64_t)((double)hit->weight * ratio);
}

static bool is_remembered(const struct hit *hit)
{
	for (size_t i = 0; hit->history && i < HISTORY_SLICES; i++)
		if (hit->history[i] > 0)
			return true;
	return false;
}

void live_recording_fade(struct live_recording *live, double share)
{
	pthread_mutex_lock(&live->lock);
	struct recording *recording = &live->recording;
	size_t kept = 0;
	vector_for_each(hit, &recording->hits) {
		fade_hit(hit, share, &live->owed);
		if (hit->samples || is_remembered(hit))
			recording->hits.items[kept++] = *hit;
		else
			free(hit->history);
	}
	recording->hits.count = kept;
	hit_table_regroup(&live->tally.hits);
	pthread_mutex_unlock(&live->lock);
}

static string_id copy_string(struct recording *copy, const struct recording *recording,
			     string_id id)
{
	return id ? string_table_intern(&copy->strings, string_table_text(&recording->strings, id))
		  : id;
}

static void copy_recording(struct recording *copy, const struct recording *recording)
{
	*copy = (struct recording){ .lost_samples = recording->lost_samples,
				    .cache_line_size = recording->cache_line_size,
				    .is_line_size_assumed = recording->is_line_size_assumed,
				    .history = recording->history };
	vector_for_each(event, &recording->events)
		vector_push(&copy->events, *event);
	vector_for_each(binary, &recording->binaries)
		vector_push(&copy->binaries, *binary);
	vector_for_each(caller, &recording->callers)
		vector_push(&copy->callers, *caller);
	vector_for_each(path, &recording->cgroups)
		vector_push(&copy->cgroups, copy_string(copy, recording, *path));
	vector_for_each(hit, &recording->hits) {
		struct hit copied = *hit;
		copied.context.comm = copy_string(copy, recording, hit->context.comm);
		if (hit->history)
			copied.history = memcpy(ALLOCATE(float, HISTORY_SLICES), hit->history,
						HISTORY_SLICES * sizeof(float));
		vector_push(&copy->hits, copied);
	}
}

/* A file with no build id is the one that ran only if it has not been written since. */
static void date_binaries(struct live_recording *live, struct recording *copy)
{
	struct timespec now;
	clock_gettime(CLOCK_REALTIME, &now);
	for (size_t i = 0; i < copy->binaries.count; i++) {
		if (i == live->first_seen.count)
			vector_push(&live->first_seen, nanoseconds_of(now));
		copy->binaries.items[i].recorded_at = live->first_seen.items[i];
	}
}

struct error *live_recording_copy(struct live_recording *live, struct recording *copy)
{
	pthread_mutex_lock(&live->lock);
	if (live->reading.reader)
		perf_reader_settle(live->reading.reader);
	copy_recording(copy, &live->recording);
	date_binaries(live, copy);
	struct error *error = TAKE(live->error);
	pthread_mutex_unlock(&live->lock);

	/* Finishing renumbers the binaries, which the reader could not follow. */
	CLEANUP(tally_deinit) struct tally tally;
	tally_init(&tally, copy, ~0U);
	tally_finish(&tally);
	return error;
}
