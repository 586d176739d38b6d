/*
 * Casts that leave little or no trace in the debug information. An access may go without a member,
 * but a function may name only the members that its comment lists.
 */
#include <stddef.h>
#include <stdint.h>

#define KEEP __attribute__((noinline))
#define container_of(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

/* A block from a free list. */

struct block {
	struct block *next;
	long size;
};

struct pool {
	struct block *free;
};

struct point {
	long x, y, z;
};

static inline void *take(struct pool *pool)
{
	struct block *block = pool->free;
	pool->free = block->next;
	return block;
}

/* may touch: pool.free block.next point.y point.z */
KEEP struct point *reused(struct pool *pool, long x, long y)
{
	struct point *point = take(pool);
	point->y = y;
	point->z = x;
	return point;
}

/* may touch: pool.free block.next point.y */
KEEP long released(struct pool *pool, struct point *point)
{
	long y = point->y;
	struct block *block = (struct block *)point;
	block->next = pool->free;
	pool->free = block;
	return y;
}

/* A larger struct that contains the first, or repeats its members. */

#define HEADER               \
	struct class *class; \
	int kind, flags

struct basic {
	HEADER;
};

struct text {
	HEADER;
	long length;
	char *bytes;
};

struct range {
	HEADER;
	long first, last;
};

struct class
{
	struct basic basic;
	struct class *parent;
	long methods;
};

/* may touch: text.length */
KEEP long repeated(struct basic *object)
{
	return ((struct text *)object)->length;
}

/* may touch: class.methods */
KEEP long contained(struct basic *object)
{
	return ((struct class *)object)->methods;
}

/* Arguments and results that are `void *`. */

/* may touch: text.length range.last */
KEEP static long either(void *object, int is_text)
{
	return is_text ? ((struct text *)object)->length : ((struct range *)object)->last;
}

KEEP long passes_both(struct text *text, struct range *range, int is_text)
{
	return either(text, is_text) + either(range, !is_text);
}

KEEP static void *pick(struct text *text, struct range *range, int is_text)
{
	return is_text ? (void *)text : (void *)range;
}

/* may touch: range.first */
KEEP long picked(struct text *text, struct range *range, int is_text)
{
	return ((struct range *)pick(text, range, is_text))->first;
}

/* container_of() with no variable. */

struct link {
	struct link *next, *previous;
};

struct task {
	long id, state;
	struct link queue, siblings;
	long priority;
};

struct timer {
	long expiry, period;
	struct link link;
	long count;
};

/* may touch: link.next task.state task.queue.next */
KEEP long before_link(struct link *head)
{
	return container_of(head->next, struct task, queue)->state;
}

/* may touch: link.next timer.count timer.link.next */
KEEP long after_link(struct link *head)
{
	return container_of(head->next, struct timer, link)->count;
}

/* may touch: link.next task.id task.priority task.siblings.next */
KEEP long walked(struct link *head)
{
	long sum = 0;
	for (struct link *link = head->next; link != head; link = link->next) {
		struct task *task = container_of(link, struct task, siblings);
		sum += task->id * task->priority;
	}
	return sum;
}

/* may touch: task.queue.next task.state */
KEEP long next_in_queue(struct task *task)
{
	return container_of(task->queue.next, struct task, queue)->state;
}

/* may touch: timer.link.next task.priority */
KEEP long first_of_another_type(struct timer *timer)
{
	return container_of(timer->link.next, struct task, queue)->priority;
}

/* A pointer with a tag. NOLINTBEGIN(performance-no-int-to-ptr) */

struct node {
	struct node *left, *right;
	long key;
};

struct leaf {
	long hash, value;
};

/* may touch: node.left leaf.value */
KEEP long tag_subtracted(struct node *node)
{
	return ((struct leaf *)((char *)node->left - 1))->value;
}

/* may touch: node.left leaf.value */
KEEP long tag_subtracted_into_variable(struct node *node)
{
	struct leaf *leaf = (struct leaf *)((uintptr_t)node->left - 1);
	return leaf->value;
}

/* may touch: node.left leaf.value */
KEEP long tag_masked(struct node *node)
{
	return ((struct leaf *)((uintptr_t)node->left & ~(uintptr_t)3))->value;
}

/* may touch: node.left leaf.value */
KEEP long tag_masked_into_variable(struct node *node)
{
	struct leaf *leaf = (struct leaf *)((uintptr_t)node->left & ~(uintptr_t)3);
	return leaf->value;
}

/* may touch: node.left leaf.hash */
KEEP long tag_tested(struct node *node)
{
	while (!((uintptr_t)node & 1))
		node = node->left;
	return ((struct leaf *)((uintptr_t)node - 1))->hash;
}

struct boxed {
	uintptr_t word;
};

long weigh(struct node *node);

/* may touch: boxed.word leaf.value */
KEEP long unboxed(struct boxed value, int is_leaf)
{
	return is_leaf ? ((struct leaf *)value.word)->value : weigh((struct node *)value.word) + 1;
}

/* may touch: leaf.value */
KEEP long tag_in_integer(uintptr_t word)
{
	return ((struct leaf *)(word - 2))->value;
}

/* NOLINTEND(performance-no-int-to-ptr) */
