#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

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
	pthread_t thread;
};

unsigned parallel_processors(void)
{
	cpu_set_t allowed;
	return sched_getaffinity(0, sizeof(allowed), &allowed) ? 1 : (unsigned)CPU_COUNT(&allowed);
}

static void *work(void *argument)
{
	const struct worker *worker = argument;
	struct job *job = worker->job;
	for (size_t item; (item = atomic_fetch_add(&job->next, 1)) < job->count;)
		job->run(job->context, item, worker->number);
	return NULL;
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
		if (pthread_create(&all[started].thread, NULL, work, &all[started]))
			break;
	}
	work(&(struct worker){ .job = &job });
	for (unsigned i = 1; i < started; i++)
		pthread_join(all[i].thread, NULL);
}
