/* What compilers do otherwise elsewhere than on x86-64. cross.py lists each function's members. */
#define KEPT __attribute__((noinline, used))

struct node {
	struct node *next;
	long visits;
	long weight;
};

struct point {
	long x, y;
};

struct stats {
	long sent, received;
};

struct wide {
	char filler[70000];
	long far;
};

struct parts {
	long a, b, c, d, e, f;
	struct node *node;
};

/* Neighbours in one section share the register that holds its anchor. */
static struct point origin;
static struct stats totals;
struct stats exported;
__thread struct stats per_thread;
static __thread struct point own_point;

KEPT void *addresses(int which)
{
	return which > 1 ? (void *)&own_point : which ? (void *)&origin : (void *)&totals;
}

KEPT long anchored(void)
{
	return origin.y + totals.sent;
}

KEPT long through_got(void)
{
	return exported.received;
}

KEPT long thread_variables(void)
{
	return per_thread.received + own_point.y;
}

KEPT long walk(const struct node *node)
{
	long sum = 0;
	for (; node; node = node->next)
		sum += node->weight;
	return sum;
}

KEPT long selected(const struct node *left, const struct node *right, int which)
{
	const struct node *first = left->next, *second = right->next;
	return (which ? first : second)->weight;
}

KEPT long post_indexed(const struct point *points, const struct point *end)
{
	long sum = 0;
	while (points != end)
		sum = sum * 3 + points++->x;
	return sum;
}

KEPT long beyond_an_immediate(const struct wide *wide)
{
	return wide->far;
}

KEPT long acquired(struct node *node)
{
	return __atomic_load_n(&node->next, __ATOMIC_ACQUIRE)->weight;
}

KEPT long counted(struct node *node)
{
	__atomic_fetch_add(&node->visits, 1, __ATOMIC_RELAXED);
	return node->weight;
}

KEPT long switched(const struct parts *parts, int which)
{
	const struct node *node = parts->node;
	switch (which) {
	case 0:
		return parts->a + 1;
	case 1:
		return parts->b * 3;
	case 2:
		return parts->c - 5;
	case 3:
		return parts->d ^ 7;
	case 4:
		return parts->e >> 2;
	case 5:
		return parts->f | 9;
	case 6:
		return node->weight + 11;
	case 7:
		return node->visits * 13;
	case 8:
		return 15;
	case 9:
		return 170;
	case 10:
		return 19;
	case 11:
		return 210;
	case 12:
		return 23;
	default:
		return 0;
	}
}

KEPT void send(struct stats *stats, long count)
{
	stats->sent = count;
}

KEPT void receive(struct stats *stats, long count)
{
	stats->received = count;
}

int main(void)
{
	return 0;
}
