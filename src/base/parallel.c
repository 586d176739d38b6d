#include "base/parallel.h"

#include <errno.h>
#include <stdatomic.h>
#include <time.h>

#include "base/heap.h"
#include "base/memory.h"

struct job {
	atomic_size_t next;
	size_t count;
	void (*run)(void *context, size_t item, unsigned worker);
	void *context;
};

struct worker {
	struct job *job;
	unsigned number;
	struct background thread;
};

unsigned parallel_processors(void)
{
	cpu_set_t allowed;
	return sched_getaffinity(0, sizeof(allowed), &allowed) ? 1 : (unsigned)CPU_COUNT(&allowed);
}

static void *run_anywhere(void *argument)
{
	const struct background *background = argument;
	if (CPU_COUNT(&background->allowed))
		sched_setaffinity(0, sizeof(background->allowed), &background->allowed);
	heap_tune_thread();
	background->run(background->context);
	return NULL;
}

bool background_start(struct background *background, void (*run)(void *context), void *context)
{
	*background = (struct background){ .run = run, .context = context };
	sched_getaffinity(0, sizeof(background->allowed), &background->allowed);
	/* Left to itself, Linux often keeps a new thread behind its parent for milliseconds. */
	cpu_set_t others = background->allowed;
	CPU_CLR((size_t)sched_getcpu(), &others);
	CLEANUP(pthread_attr_destroy) pthread_attr_t attributes;
	pthread_attr_init(&attributes);
	if (CPU_COUNT(&others))
		pthread_attr_setaffinity_np(&attributes, sizeof(others), &others);
	int saved_errno = errno; /* doing without a thread is no fault; see faults.h */
	/* A sandbox may forbid the choice of a processor. */
	bool has_started =
		pthread_create(&background->thread, &attributes, run_anywhere, background) == 0 ||
		pthread_create(&background->thread, NULL, run_anywhere, background) == 0;
	errno = saved_errno;
	return has_started;
}

void background_join(struct background *background)
{
	pthread_join(background->thread, NULL);
}

bool background_join_within(struct background *background, unsigned milliseconds)
{
	enum { MILLISECOND = 1000000, SECOND = 1000 * MILLISECOND };
	struct timespec now;
	clock_gettime(CLOCK_REALTIME, &now);
	long end = now.tv_nsec + (long)milliseconds * MILLISECOND;
	struct timespec deadline = { now.tv_sec + end / SECOND, end % SECOND };
	return pthread_timedjoin_np(background->thread, NULL, &deadline) == 0;
}

static void work(void *argument)
{
	const struct worker *worker = argument;
	struct job *job = worker->job;
	for (size_t item; (item = atomic_fetch_add(&job->next, 1)) < job->count;)
		job->run(job->context, item, worker->number);
}

void parallel_for(size_t count, unsigned workers,
		  void (*run)(void *context, size_t item, unsigned worker), void *context)
{
	struct job job = { .count = count, .run = run, .context = context };
	AUTO_FREE struct worker *all = ALLOCATE(struct worker, workers);
	unsigned started = 1;
	/* Where no more threads can be had, those that exist do all the work. */
	for (; started < workers && started < count; started++) {
		all[started] = (struct worker){ .job = &job, .number = started };
		if (!background_start(&all[started].thread, work, &all[started]))
			break;
	}
	work(&(struct worker){ .job = &job });
	for (unsigned i = 1; i < started; i++)
		background_join(&all[i].thread);
}
