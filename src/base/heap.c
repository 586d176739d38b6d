#include "base/heap.h"

#include <errno.h>
#include <limits.h>
#include <malloc.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/memory.h"

enum {
	/* Each step is a system call, and a thread's own heap would grow by a page at a time. */
	HEAP_STEP = 64 << 20,
	/* A larger block is mapped by itself, so it can grow with no copy and leaves no hole. */
	LARGEST_IN_HEAP = 4 << 20,
	/* Any report needs this much, and one call for it costs less than a fault for each page. */
	ALWAYS_USED = 3 << 20,
	/* A thread's own heap reserves 128 MB; failing at that would pass for lack of memory. */
	SPACE_AN_ARENA = 1 << 30,
};

static bool is_tuned;

void heap_tune(void)
{
	/* A ulimit counts room that is never touched. */
	struct rlimit space = { 0 }, data = { 0 };
	getrlimit(RLIMIT_AS, &space);
	getrlimit(RLIMIT_DATA, &data);
	if (space.rlim_cur != RLIM_INFINITY)
		mallopt(M_ARENA_MAX, (int)MIN(1 + space.rlim_cur / SPACE_AN_ARENA, INT_MAX));
	if (space.rlim_cur != RLIM_INFINITY || data.rlim_cur != RLIM_INFINITY)
		return;
	is_tuned = mallopt(M_TOP_PAD, HEAP_STEP) == 1;
	mallopt(M_TRIM_THRESHOLD, 2 * HEAP_STEP);
	mallopt(M_MMAP_THRESHOLD, LARGEST_IN_HEAP);
	heap_tune_thread();
	AUTO_FREE char *start = memory_resize(NULL, ALWAYS_USED, 1);
	heap_populate(start, ALWAYS_USED);
}

void heap_tune_thread(void)
{
	if (!is_tuned)
		return;
	/* A heap has a step of room after its first block, and the advice outlasts a free(). */
	free(memory_resize(NULL, 1, 1));
	AUTO_FREE char *room = memory_resize(NULL, HEAP_STEP - LARGEST_IN_HEAP, 1);
	heap_prefer_huge_pages(room, HEAP_STEP - LARGEST_IN_HEAP);
}

void heap_release(void)
{
	malloc_trim(0);
}

static void advise(void *block, size_t size, int advice)
{
	size_t lead = (uintptr_t)block % (uintptr_t)getpagesize();
	int saved_errno = errno; /* advice that is refused is no fault; see faults.h */
	madvise((char *)block - lead, lead + size, advice);
	errno = saved_errno;
}

void heap_prefer_huge_pages(void *block, size_t size)
{
	if (size >= LARGEST_IN_HEAP)
		advise(block, size, MADV_HUGEPAGE);
}

void heap_populate(void *block, size_t size)
{
	advise(block, size, MADV_POPULATE_WRITE);
}
