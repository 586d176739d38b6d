/* Reads `seen` 1,000 times and writes `sent` 300 times; with an argument, a child does so too. */
#include <sys/wait.h>
#include <unistd.h>

struct tallies {
#ifdef REORDERED
	long sent, seen;
#else
	long seen, sent;
#endif
};

static struct tallies tallies;

__attribute__((noinline)) long read_seen(volatile struct tallies *of);
__attribute__((noinline)) void write_sent(volatile struct tallies *of, long value);

long read_seen(volatile struct tallies *of)
{
	return of->seen;
}

void write_sent(volatile struct tallies *of, long value)
{
	of->sent = value;
}

static void work(void)
{
	for (int i = 0; i < 1000; i++)
		read_seen(&tallies);
	for (int i = 0; i < 300; i++)
		write_sent(&tallies, i);
}

int main(int argc, char **argv)
{
	(void)argv;
	work();
	if (argc > 1 && fork() == 0)
		work();
	wait(NULL);
	return 0;
}
