/* What pprof's two formats share: mappings, and stacks of addresses that become hits. */
#pragma once

#include "input/common/tally.h"

/* The leaf, a frame that a profiler may add to it, and the callers. */
enum { MAX_STACK_DEPTH = 2 + MAX_CALLERS };

struct pprof_mapping {
	uint64_t start, limit, offset, inode;
	const char *path, *build_id; /* as recorded; each may be empty */
	VECTOR(struct landmark) landmarks;
	bool is_tallied;
	binary_index binary;
};

struct pprof_frame {
	uint64_t address;
	struct pprof_mapping *mapping; /* null if it is in none */
};

struct pprof_stacks {
	struct tally *tally;
	const char *name;    /* of the input */
	const char *program; /* the user's file for the first mapping, or null */
	int64_t recorded_at;
	bool wants_callers;
	VECTOR(struct pprof_mapping) mappings; /* the program's is the first */
	struct pprof_mapping unmapped;
	struct arena arena;
	uint64_t samples, nanoseconds;
};

void pprof_stacks_deinit(struct pprof_stacks *stacks);
/* Notes the line that Go's runtime gave for this frame. It must precede all stacks. */
void pprof_stacks_note_line(struct pprof_stacks *stacks, struct pprof_frame frame,
			    const char *function, uint64_t line);
/*
 * The first frame is the instruction that was to run next. The others are return addresses, or one
 * less.
 */
MUST_USE struct error *pprof_stacks_add(struct pprof_stacks *stacks,
					const struct pprof_frame *frames, size_t depth,
					uint64_t samples, uint64_t nanoseconds);
