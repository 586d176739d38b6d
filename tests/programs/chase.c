/* Chases a `struct NAME` for as many milliseconds of its own time as its argument says. */
#include <stdlib.h>
#include <time.h>

struct NAME {
	long id;
	struct NAME *next;
};

int main(int count, char **words)
{
	struct NAME one = { 0, &one };
	volatile struct NAME *at = &one;
	clock_t end = clock() + strtol(words[count - 1], NULL, 10) * (CLOCKS_PER_SEC / 1000);
	while (clock() < end)
		for (int i = 0; i < 100000; i++)
			at = at->next;
	return 0;
}
