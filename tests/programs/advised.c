/*
 * Structs that each bring out one rule of layout or sharing. Each function begins with its access.
 */

#define WRITES(function, type, member)          \
	void function(__typeof__(type) *object) \
	{                                       \
		object->member = 1;             \
	}
#define READS(function, type, member)           \
	long function(__typeof__(type) *object) \
	{                                       \
		return object->member;          \
	}

struct stats {
	long received, sent, limit;
	long slots[4];
};
WRITES(write_received, struct stats, received)
WRITES(write_sent, struct stats, sent)
READS(read_limit, struct stats, limit)
READS(read_received, struct stats, received)

void write_slot(struct stats *stats, long index)
{
	stats->slots[index] = 1;
}

void read_limit_twice(volatile struct stats *stats)
{
	(void)stats->limit;
	(void)stats->limit;
}

void write_element(long *elements, int index)
{
	elements[index] = 1;
}

void triple_sent(struct stats *stats)
{
	stats->sent *= 3;
}

struct counter {
	long misses, hits;
};
WRITES(write_misses, struct counter, misses)

long totals[4] __attribute__((aligned(64)));

void write_first_total(void)
{
	totals[0] = 1;
}

void write_second_total(void)
{
	totals[1] = 1;
}

struct node {
	struct node *next;
};

struct node *follow(struct node *node)
{
	return node->next;
}

struct holes {
	char a;
	long b;
	char c;
	long d;
};
WRITES(write_holes, struct holes, b)

struct two_uses {
	long send_a;
	char cold[56];
	long receive_a[3];
	long unused[5];
	long send_b;
	char colder[120];
	long receive_b;
};
WRITES(write_send_a, struct two_uses, send_a)

long send_both(struct two_uses *object)
{
	return object->send_a + object->send_b;
}

long receive_both(struct two_uses *object)
{
	return object->receive_a[0] + object->receive_b;
}

struct sheltered {
	long left;
	char cold[56];
	long unused[8];
	long right, count;
};

long visit_sheltered(volatile struct sheltered *object)
{
	if (!object->right)
		return object->left;
	return object->count;
}

struct derived {
	struct counter base;
	char cold[100];
	long a;
	char colder[100];
	long b;
	char tail[1];
};

long use_derived(struct derived *object)
{
	return object->a + object->b + object->tail[0];
}

struct header {
	short tag, marks;
};

struct table {
	short tag, marks;
	long cold[20];
	long size;
};
WRITES(write_header, struct header, tag)

long use_table(struct table *table)
{
	return table->size + table->marks;
}

struct aligned_apart { /* NOLINT(clang-analyzer-optin.performance.Padding) */
	long head;
	_Alignas(64) long tail;
};

struct padded_apart {
	long head;
	char padding[56];
	long tail;
};

struct far_apart {
	long head;
	long cold[15];
	long tail;
};

#define READS_BOTH(function, type)                  \
	long function(__typeof__(type) *object)     \
	{                                           \
		return object->head + object->tail; \
	}
READS_BOTH(use_aligned_apart, struct aligned_apart)
READS_BOTH(use_padded_apart, struct padded_apart)
READS_BOTH(use_far_apart, struct far_apart)
WRITES(write_head, struct far_apart, head)
WRITES(write_tail, struct far_apart, tail)

struct reserved {
	char a;
	long b;
	int : 32;
	int c;
	char d;
};
WRITES(write_reserved, struct reserved, b)

union either {
	long a;
	char b;
};
WRITES(write_either, union either, a)

struct pool {
	long size;
	struct stats stats;
	struct counter counters[8];
	struct far_apart items[4];
};
WRITES(write_pool_sent, struct pool, stats.sent)
WRITES(write_pool_received, struct pool, stats.received)

void write_pool_misses(struct pool *pool, long index)
{
	pool->counters[index].misses = 1;
}

long use_pool_item(struct pool *pool)
{
	return pool->items[2].head + pool->items[2].tail;
}

struct owner {
	long head;
	long cold[15];
	struct counter counter;
	long colder[15];
	long tail;
};
READS_BOTH(use_owner, struct owner)
