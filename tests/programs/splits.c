/* Structs that no order can help, and one from a system header. */
#include <sys/stat.h>

struct body {
	double x, speed;
	double history[30];
};

struct pair {
	long left, right;
};

struct world {
	long count;
	struct cell {
		int alive;
		int kind[7];
	} cells[1024];
};

void advance(struct body *bodies, long count)
{
	for (long i = 0; i < count; i++)
		bodies[i].x += bodies[i].speed;
}

double remember(const struct body *body)
{
	return body->history[3];
}

long add_pairs(const struct pair *pairs, long count)
{
	long sum = 0;
	for (long i = 0; i < count; i++)
		sum += pairs[i].left * pairs[i].right;
	return sum;
}

long count_alive(const struct world *world, long count)
{
	long sum = 0;
	for (long i = 0; i < count; i++)
		sum += world->cells[i].alive;
	return sum;
}

long add_sizes(const struct stat *files, long count)
{
	long sum = 0;
	for (long i = 0; i < count; i++)
		sum += files[i].st_size;
	return sum;
}

struct link {
	struct link *next;
	long key, value, other;
	char name[224];
};

long add_values(const struct link *link, long key)
{
	long sum = 0;
	for (; link; link = link->next)
		if (link->key == key)
			sum += link->value;
	return sum;
}

long add_halves(const struct body *const *bodies, long count)
{
	long sum = 0;
	for (long i = 0; i < count; i++)
		sum += (long)(count & i ? bodies[i] : bodies[i] - 1)->x;
	return sum;
}

struct body all_bodies[64];

long advance_all(long count)
{
	advance(all_bodies, count);
	return count;
}

void stop(struct body *body, const struct body *end)
{
	for (; body != end; body++)
		body->speed = 0;
}
