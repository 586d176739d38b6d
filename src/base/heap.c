#include "base/heap.h"

#include <malloc.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/memory.h"

enum {
	/* Heaps grow in steps that have room for huge pages. This is all of a thread's heap. */
	HEAP_STEP = 64 << 20,
	/* A larger block is mapped by itself, so it can grow with no copy and leaves no hole. */
	LARGEST_IN_HEAP = 4 << 20,
	/* More than the first heap has free, so this comes from the start of a new step. */
	PROBE_SIZE = 256 << 10,
};

static bool is_tuned;

/* A ulimit counts room that is never touched. */
static bool is_unlimited(void)
{
	struct rlimit data, all;
	return getrlimit(RLIMIT_DATA, &data) == 0 && data.rlim_cur == RLIM_INFINITY &&
	       getrlimit(RLIMIT_AS, &all) == 0 && all.rlim_cur == RLIM_INFINITY;
}

void heap_tune_thread(void)
{
	if (!is_tuned)
		return;
	AUTO_FREE char *probe = memory_resize(NULL, PROBE_SIZE, 1);
	madvise(probe - (uintptr_t)probe % (uintptr_t)getpagesize(), HEAP_STEP, MADV_HUGEPAGE);
}

void heap_tune(void)
{
	is_tuned = is_unlimited() && mallopt(M_TOP_PAD, HEAP_STEP) &&
		   mallopt(M_TRIM_THRESHOLD, 2 * HEAP_STEP) &&
		   mallopt(M_MMAP_THRESHOLD, LARGEST_IN_HEAP);
	heap_tune_thread();
}
