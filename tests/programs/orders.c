/*
 * The example of `./autogen.sh --demo`. struct order is grouped by meaning, as structs tend to be,
 * so the four members that the loop reads lie in four cache lines. They would fit in half of one.
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

struct order {
	struct order *next;
	long id;
	char customer[48];

	bool is_open;
	long created_at, updated_at;
	char status_note[40];

	int quantity;
	char product[60];

	char currency[4];
	double price;
	char invoice[48];
};

enum { ORDER_COUNT = 1 << 17, CACHE_LINE = 64 };

static __attribute__((noinline)) double open_value(const struct order *order)
{
	double value = 0;
	for (; order; order = order->next)
		if (order->is_open)
			value += order->quantity * order->price;
	return value;
}

int main(int argc, char **argv)
{
	long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 100;
	struct order *orders = aligned_alloc(CACHE_LINE, ORDER_COUNT * sizeof(*orders));
	if (!orders)
		return EXIT_FAILURE;

	/* Linked in a scattered order, as a heap leaves them after a day's work. */
	struct order *first = NULL;
	for (long i = 0, slot = 0; i < ORDER_COUNT; i++, slot = (slot * 4001 + 1) % ORDER_COUNT) {
		orders[slot].next = first;
		orders[slot].is_open = true;
		orders[slot].quantity = 1 + (int)(i % 5);
		first = &orders[slot];
		first->price = 2.5;
	}

	double total = 0;
	for (long round = 0; round < rounds; round++) {
		first->price += 1;
		total += open_value(first);
	}
	printf("The open orders are worth %.2f on average.\n", total / (double)rounds);
	free(orders);
	return EXIT_SUCCESS;
}
