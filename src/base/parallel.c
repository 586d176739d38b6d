#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "base/memory.h"

struct job {
	atomic_size_t next;
	size_t count;
	void (*run)(void *context, size_t item, unsigned worker);
	void *context;
	cpu_set_t allowed; /* empty if it is not known */
};

struct worker {
	struct job *job;
	unsigned number;
	pthread_t thread;
};

unsigned parallel_processors(void)
{
	cpu_set_t allowed;
	return sched_getaffinity(0, sizeof(allowed), &allowed) ? 1 : (unsigned)CPU_COUNT(&allowed);
}

static void work(const struct worker *worker)
{
	struct job *job = worker->job;
	for (size_t item; (item = atomic_fetch_add(&job->next, 1)) < job->count;)
		job->run(job->context, item, worker->number);
}

static void *work_anywhere(void *argument)
{
	const struct worker *worker = argument;
	if (CPU_COUNT(&worker->job->allowed))
		sched_setaffinity(0, sizeof(cpu_set_t), &worker->job->allowed);
	work(worker);
	return NULL;
}

/* Left to itself, Linux often keeps a new thread behind its parent for milliseconds. */
static bool start_elsewhere(struct worker *worker)
{
	cpu_set_t others = worker->job->allowed;
	CPU_CLR((size_t)sched_getcpu(), &others);
	CLEANUP(pthread_attr_destroy) pthread_attr_t attributes;
	pthread_attr_init(&attributes);
	if (CPU_COUNT(&others))
		pthread_attr_setaffinity_np(&attributes, sizeof(others), &others);
	return pthread_create(&worker->thread, &attributes, work_anywhere, worker) == 0;
}

void parallel_for(size_t count, unsigned workers,
		  void (*run)(void *context, size_t item, unsigned worker), void *context)
{
	struct job job = { .count = count, .run = run, .context = context };
	AUTO_FREE struct worker *all = ALLOCATE(struct worker, workers);
	sched_getaffinity(0, sizeof(job.allowed), &job.allowed);
	unsigned started = 1;
	/* Where no more threads can be had, those that exist do all the work. */
	for (; started < workers && started < count; started++) {
		all[started] = (struct worker){ .job = &job, .number = started };
		if (!start_elsewhere(&all[started]))
			break;
	}
	work(&(struct worker){ .job = &job });
	for (unsigned i = 1; i < started; i++)
		pthread_join(all[i].thread, NULL);
}
