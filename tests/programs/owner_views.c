/* Locks that only their callers can name. It is sampled on paper, and never run. */
#include "opaque.h"

struct spinlock {
	int word;
	int holder;
};

struct queue {
	long length;
	char name[120];
	struct spinlock lock;
	char notes[120];
};

struct ledger {
	long total;
	char title[120];
	struct spinlock lock;
};

OPAQUE void take(struct spinlock *lock)
{
	lock->word = 1;
}

OPAQUE void sign(struct spinlock *lock)
{
	lock->holder = 1;
}

OPAQUE void relay(struct spinlock *lock)
{
	take(lock);
	__asm__ volatile("");
}

OPAQUE void enqueue(struct queue *queue)
{
	take(&queue->lock);
	queue->length++;
}

OPAQUE void dequeue(struct queue *queue)
{
	sign(&queue->lock);
	queue->length--;
}

OPAQUE void post(struct ledger *ledger)
{
	relay(&ledger->lock);
	ledger->total++;
}

struct spinlock bucket_locks[8], log_lock;

OPAQUE void lock_bucket(int number)
{
	take(&bucket_locks[number]);
	__asm__ volatile("");
}

OPAQUE void lock_log(void)
{
	take(&log_lock);
	__asm__ volatile("");
}

int main(void)
{
	return 0;
}
