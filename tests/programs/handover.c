/*
 * Two threads write one cache line, but never at the same time: they pass one job back and forth,
 * and then each allocates the memory that the other has freed.
 */
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>

struct job {
	_Alignas(64) atomic_long counts[2];
};

enum { TURNS = 6, ROUNDS = 4000000 };

static sem_t may_run[2];
static struct job *current;

__attribute__((noinline)) static void work(struct job *job, long side)
{
	for (long i = 0; i < ROUNDS; i++)
		job->counts[side]++;
}

static void *take_turns(void *argument)
{
	long side = (sem_t *)argument - may_run;
	for (int turn = 0; turn < TURNS; turn++) {
		sem_wait(&may_run[side]);
		if (!current)
			current = aligned_alloc(_Alignof(struct job), sizeof(struct job));
		work(current, side);
		if (turn >= TURNS / 2) {
			free(current);
			current = NULL;
		}
		sem_post(&may_run[!side]);
	}
	return NULL;
}

int main(void)
{
	pthread_t other;
	sem_init(&may_run[0], 0, 1);
	sem_init(&may_run[1], 0, 0);
	pthread_create(&other, NULL, take_turns, &may_run[1]);
	take_turns(&may_run[0]);
	pthread_join(other, NULL);
}
