#include "base/vector.h"

#include <string.h>

#include "base/memory.h"

enum { FIRST_CAPACITY = 8 };

void vector_deinit(void *vector)
{
	VECTOR(void) untyped;
	memcpy(&untyped, vector, sizeof(untyped));
	free(untyped.items);
	memset(vector, 0, sizeof(untyped));
}

void *vector_grow(void *items, size_t *capacity, size_t wanted, size_t item_size)
{
	size_t doubled = *capacity ? *capacity * 2 : FIRST_CAPACITY;
	*capacity = MAX(wanted, doubled);
	return memory_resize(items, *capacity, item_size);
}

static uint64_t leading_key(const void *item)
{
	uint64_t key;
	memcpy(&key, item, sizeof(key));
	return key;
}

size_t sorted_count_up_to(const void *items, size_t count, size_t item_size, uint64_t key)
{
	size_t low = 0, high = count;
	while (low < high) {
		size_t middle = low + (high - low) / 2;
		if (leading_key((const char *)items + middle * item_size) <= key)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

int compare_leading_key(const void *left, const void *right)
{
	return COMPARE(leading_key(left), leading_key(right));
}
