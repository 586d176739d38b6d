/* Each function passes one kind of pointer to general code. It needs no C library. */
struct lock {
	int word, owner;
};
struct account {
	long id;
	struct lock lock;
	char name[32];
	char *note;
	void (*notify)(struct account *);
};

void take(struct lock *lock);
void fill(void *bytes, unsigned long size);
struct account *find(long id);

struct lock table_locks[64], *item_locks;
struct account house;

#define CASE __attribute__((noinline)) void

CASE member(struct account *account)
{
	take(&account->lock);
}
CASE loaded(struct account **slot)
{
	take(&(*slot)->lock);
}
CASE returned(long id)
{
	take(&find(id)->lock);
}
CASE global(void)
{
	take(&house.lock);
}
CASE element(long i)
{
	take(&table_locks[i]);
}
CASE heap_element(long i)
{
	struct lock *lock = &item_locks[i];
	take(lock);
}
CASE inside_array(struct account *account, long i)
{
	fill(account->name + i, 1);
}
CASE buffer(struct account *account)
{
	fill(account->note, 8);
}
CASE untyped(long unused, void *bytes)
{
	(void)unused;
	take((struct lock *)((char *)bytes + 24));
}
CASE payload(struct account *account)
{
	fill(account + 1, 8);
}
CASE indirect(struct account *account)
{
	account->notify(account);
}

CASE local(void)
{
	struct account copy;
	fill(copy.name, sizeof(copy.name));
}

__attribute__((visibility("hidden"), noinline)) void release(struct lock *lock)
{
	lock->owner = 0;
}
CASE direct(struct account *account)
{
	release(&account->lock);
}

static void clear_word(struct lock *lock)
{
	lock->word = 0;
}
static void clear_owner(struct lock *lock)
{
	lock->owner = 1;
}
static void (*choose(void))(struct lock *)
{
	return house.id ? clear_word : clear_owner;
}
static void clear(struct lock *lock) __attribute__((ifunc("choose")));
CASE chosen(struct account *account)
{
	clear(&account->lock);
}
