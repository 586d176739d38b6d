/*
 * Finds, in a stream of samples in time order, the threads that use one place at the same time.
 *
 * Samples never coincide, so the evidence is a bracket: a thread touches the place twice, in its
 * usual rhythm and with no pause in its own running, and another thread's touch lies between.
 * When an object is handed over, or freed and used again, no such bracket holds the other's touch.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/string_table.h"

enum sharing_kind { SHARING_FALSE, SHARING_TRUE, SHARING_KIND_COUNT };

struct touch {
	uint64_t place;	  /* a cache line or an object, in one address space */
	uint64_t address; /* of the bytes */
	uint64_t thread;
	uint32_t size;
	uint32_t subject; /* what the bytes are; the detector only compares these */
	uint32_t cpu;	  /* UINT32_MAX if unknown */
	bool is_write;
	/* The address of the lock that it lies in, or 0. A lock's words count as the same bytes. */
	uint64_t lock;
	/* The rest is only passed on. */
	uint32_t accessor, event, tid;
	string_id comm;
	uint64_t period, weight, data_source;
};

struct overlap_listener {
	/*
	 * Two touches overlap in time, and one is a write. `is_explained` says that they are
	 * different bytes, but each thread uses the other's too, so that parting them gains
	 * nothing. Returns a tag for counting later samples of the two, or 0.
	 */
	uint32_t (*overlap)(void *context, enum sharing_kind kind, const struct touch *a,
			    const struct touch *b, bool is_explained);
	/* Called at most once for each touch and kind of sharing. */
	void (*count)(void *context, uint32_t tag, const struct touch *touch);
	void *context;
};

/* A zeroed detector with a listener is ready. Memory is bounded, whatever the stream's length. */
struct overlap_detector {
	struct overlap_listener listener;
	uint64_t time, thread;		 /* of the latest sample */
	uint32_t cpu;			 /* likewise */
	uint64_t other_thread;		 /* the latest of another thread and processor */
	VECTOR(struct runner) runners;	 /* threads */
	VECTOR(struct visitor) visitors; /* one thread at one address */
	struct map runner_numbers, visitor_numbers, latest_at_place;
};

/* How many pairs of a thread and an address are remembered; the older half is then forgotten. */
enum { OVERLAP_MAX_VISITORS = 1 << 16 };

void overlap_detector_deinit(struct overlap_detector *detector);
/*
 * Give it every sample, so that it knows when each thread ran. True if another ran alongside. `cpu`
 * is UINT32_MAX if unknown.
 */
bool overlap_detector_tick(struct overlap_detector *detector, uint64_t thread, uint32_t cpu,
			   uint64_t time);
/* The touch of the sample that was just given. */
void overlap_detector_touch(struct overlap_detector *detector, const struct touch *touch);
