#include "base/heap.h"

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
};

/* A ulimit counts room that is never touched. */
static bool is_unlimited(void)
{
	struct rlimit data, all;
	return getrlimit(RLIMIT_DATA, &data) == 0 && data.rlim_cur == RLIM_INFINITY &&
	       getrlimit(RLIMIT_AS, &all) == 0 && all.rlim_cur == RLIM_INFINITY;
}

void heap_tune(void)
{
	if (!is_unlimited())
		return;
	mallopt(M_TOP_PAD, HEAP_STEP);
	mallopt(M_TRIM_THRESHOLD, 2 * HEAP_STEP);
	mallopt(M_MMAP_THRESHOLD, LARGEST_IN_HEAP);
	AUTO_FREE char *start = memory_resize(NULL, ALWAYS_USED, 1);
	madvise(start - (uintptr_t)start % (uintptr_t)getpagesize(), ALWAYS_USED,
		MADV_POPULATE_WRITE);
}
