/* Objects that general code touches, and that only its callers know. See owned_library.c. */
#include <stddef.h>

#include "opaque.h"

/* Keeps the call before it from being a tail call. */
#define RETURN_HERE() __asm__ volatile("")

struct lock {
	long spins;
	int word;
};

struct account {
	long id;
	struct lock lock, spare;
};

struct bank {
	long code;
	struct account accounts[4];
};

typedef union {
	struct {
		int state, holder;
	} data;
	char size[16];
	long align;
} mutex_t;

struct queue {
	long length;
	mutex_t mutex;
	char label[24];
};

struct person {
	char name[16];
	long scores[8];
};

struct handler {
	long id;
	void (*run)(struct handler *);
};

struct device {
	long number;
	struct handler handler;
};

void library_lock(void *mutex);
void library_lock_second(void *first, void *second);
void library_copy(void *to, const void *from, size_t size);
void library_clear(void *bytes, size_t size);
size_t library_size(const void *block);
int library_compare(const char *left, const char *right);
int strcmp(const char *left, const char *right);
size_t strlen(const char *string);

struct lock locks[64];
struct account savings;

OPAQUE void take(struct lock *lock)
{
	lock->word = 1;
}
OPAQUE void idle(struct lock *lock)
{
	(void)lock;
}
OPAQUE void take_second(struct lock *first, struct lock *second)
{
	(void)first, take(second);
}

OPAQUE void take_either(struct lock *first, struct lock *second)
{
	if (first->spins) {
		take_second(second, first);
		return;
	}
	take(second);
}

OPAQUE void take_both(struct lock *first, struct lock *second)
{
	take(first);
	take(second);
}

OPAQUE void take_down(struct lock *lock, struct lock *next)
{
	if (next)
		take_down(next, NULL);
	lock->word = 1; /* NOLINT(clang-analyzer-core.NullDereference) */
}

#define CALLER(name, parameters, call) \
	OPAQUE void name parameters    \
	{                              \
		call;                  \
		RETURN_HERE();         \
	}

CALLER(credit, (struct account * account), take(&account->lock))
CALLER(settle, (struct bank * bank, long i), credit(&bank->accounts[i]))
CALLER(save, (void), credit(&savings))
CALLER(rest, (struct account * account), idle(&account->spare))
CALLER(shuffle, (struct account * account), take_second(&account->lock, &account->spare))
CALLER(choose, (struct account * account), take_either(&account->lock, &account->spare))
CALLER(both, (struct account * account), take_both(&account->lock, &account->spare))
CALLER(recurse, (struct account * account), take_down(&account->lock, &account->spare))
CALLER(hashed, (long i), take(&locks[i]))
CALLER(blindly, (struct account * account, void (*call)(struct lock *)), call(&account->lock))
CALLER(enqueue, (struct queue * queue), library_lock(&queue->mutex))
CALLER(requeue, (struct queue * queue), library_lock_second(queue->label, &queue->mutex))
CALLER(copy, (struct queue * queue, struct person *person),
       library_copy(queue->label, person->scores, 20))
CALLER(weigh, (char **text, size_t *size), *size = library_size(*text))
CALLER(match, (struct person * person, struct queue *queue),
       queue->length = strcmp(person->name, queue->label))
CALLER(rank, (struct person * person, struct queue *queue),
       library_compare(person->name, queue->label))
CALLER(wipe, (struct account * account), library_clear(&account->lock.word, 512))
CALLER(clear, (struct person * person), library_clear(person, sizeof(*person)))
CALLER(measure, (struct person * person, size_t *length), *length = strlen(person->name))
CALLER(dispatch, (struct handler * handler), handler->run(handler))
CALLER(interrupt, (struct device * device), dispatch(&device->handler))

OPAQUE long id_of(const struct account *account)
{
	return account->id;
}
OPAQUE long number_of(const struct device *device)
{
	return device->number;
}
CALLER(ask_id, (const struct account *account, long *id), *id = id_of(account))
CALLER(ask_number, (const struct device *device, long *number), *number += number_of(device))

int main(void)
{
	return 0;
}
