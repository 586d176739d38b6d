/*
 * Growable arrays. A zeroed vector is empty.
 *
 *	AUTO_VECTOR(int) numbers = { 0 };
 *	vector_push(&numbers, 7);
 *	vector_for_each(number, &numbers)
 *		sum += *number;
 */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/macros.h"

#define VECTOR(type)                                                  \
	struct {                                                      \
		type *items; /* NOLINT(bugprone-macro-parentheses) */ \
		size_t count, capacity;                               \
	}
#define AUTO_VECTOR(type) CLEANUP(vector_deinit) VECTOR(type)

/* Takes the address of any vector, and leaves it empty. */
void vector_deinit(void *vector);
void *vector_grow(void *items, size_t *capacity, size_t wanted, size_t item_size)
	__attribute__((returns_nonnull));

#define vector_reserve(vector, wanted)                                                       \
	((void)(((vector)->items && (wanted) <= (vector)->capacity) ||                       \
		((vector)->items = vector_grow((vector)->items, &(vector)->capacity, wanted, \
					       sizeof(*(vector)->items)))))

/* The item is evaluated first, so it may read or grow the vector. */
#define vector_push(vector, ...)                                      \
	do {                                                          \
		__typeof__(*(vector)->items) pushed_ = (__VA_ARGS__); \
		vector_reserve(vector, (vector)->count + 1);          \
		(vector)->items[(vector)->count++] = pushed_;         \
	} while (0)

#define vector_pop(vector) ((vector)->items[--(vector)->count])
#define vector_last(vector) (&(vector)->items[(vector)->count - 1])

#define vector_for_each(item, vector)                                                     \
	for (__auto_type item = (vector)->items; /* NOLINT(bugprone-macro-parentheses) */ \
	     (item) && (item) < (vector)->items + (vector)->count; (item)++)

#define vector_sort(vector, compare)                                                          \
	((vector)->count                                                                      \
		 ? qsort((vector)->items, (vector)->count, sizeof(*(vector)->items), compare) \
		 : (void)0)

/* `compare` gets the context as its third argument. */
#define vector_sort_with(vector, compare, context)                                             \
	((vector)->count ? qsort_r((vector)->items, (vector)->count, sizeof(*(vector)->items), \
				   compare, context)                                           \
			 : (void)0)

static inline uint64_t leading_key(const void *item)
{
	uint64_t key;
	memcpy(&key, item, sizeof(key));
	return key;
}

/*
 * In `count` items sorted by a leading uint64_t, how many have a key of at most `key`. The last of
 * those is the one whose range can hold `key`.
 */
static inline size_t sorted_count_up_to(const void *items, size_t count, size_t item_size,
					uint64_t key)
{
	const char *bytes = items;
	size_t low = 0;
	/* With no branch to mispredict, the time goes to memory, so both halves are fetched early.
	 */
	for (size_t half; (half = count / 2); count -= half) {
		__builtin_prefetch(bytes + (low + half / 2) * item_size);
		__builtin_prefetch(bytes + (low + half + half / 2) * item_size);
		low += leading_key(bytes + (low + half) * item_size) <= key ? half : 0;
	}
	return low + (count && leading_key(bytes + low * item_size) <= key);
}
/* A stable sort by the items' leading uint64_t. */
void sort_by_key(void *items, size_t count, size_t item_size);
#define vector_sort_by_key(vector) \
	sort_by_key((vector)->items, (vector)->count, sizeof(*(vector)->items))
