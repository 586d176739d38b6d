/* What a recording holds, whatever its format: events, binaries, samples and their sums. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/string_table.h"
#include "input/common/time_filter.h"
#include "model/identity.h"

typedef uint32_t binary_index;	/* in `binaries` */
typedef uint32_t caller_number; /* in `callers`, plus one; 0 for none */
typedef uint32_t cgroup_number; /* in `cgroups`, plus one; 0 if unknown */
typedef uint32_t event_index;	/* in `events` */

/* The name of the event of an address list, which does not say what was sampled. */
#define UNNAMED_EVENT "samples"

struct event {
	const char *name;
	uint64_t samples, period;
	bool is_simulated; /* exact counts, with no sampling noise */
	bool has_weight, has_data_source, has_data_address, has_registers, has_branches, has_cgroup;
	bool has_callers; /* it records chains of some kind, whether or not they were read */
	bool has_filtered_branches; /* some taken branches are left out, so they give no runs */
};

/* The parts of a sample's context that keep hits apart. The others are left zero. */
enum context_field {
	CONTEXT_COMM = 1 << 0,
	CONTEXT_PID = 1 << 1,
	CONTEXT_TID = 1 << 2,
	CONTEXT_CPU = 1 << 3,
	CONTEXT_CGROUP = 1 << 4,
};

enum { CPU_UNKNOWN = UINT32_MAX };

struct context {
	uint64_t data_source; /* perf_mem_data_src; always kept, 0 if not recorded */
	string_id comm;	      /* in `strings` */
	uint32_t pid, tid, cpu;
	cgroup_number cgroup;
};

/* A history uses at least half of them, which is about what a terminal has room for. */
enum { HISTORY_SLICES = 64 };

enum history_measure { HISTORY_NONE, HISTORY_OF_COST, HISTORY_OF_PERIOD };

/* The slices of time that all hits share; see history.h. */
struct history {
	enum history_measure measure; /* the cost is the latency where that was recorded */
	bool slides;		      /* old slices are forgotten, not merged */
	unsigned shift;		      /* a slice lasts 2^shift nanoseconds */
	struct time_span span;
};

struct site {
	uint64_t position; /* of the binary's position_kind */
	binary_index binary;
};

/*
 * An owner is seldom more than three calls away, or six in C++ that is not optimised. Each further
 * frame multiplies the hits.
 */
enum { MAX_CALLERS = 8 };

/*
 * A frame of a call chain. Equal chains have one number, and none leads from the kernel into a
 * program. A frame can be false, so its call must be checked against the function below it.
 */
struct caller {
	struct site call;    /* some byte of the call instruction, often the last */
	caller_number outer; /* the caller's own caller */
	bool may_skip_frame; /* the function below may not have set its frame pointer */
};

/* The samples of one event that agree in site, callers, exactness and context. */
struct hit {
	struct site site;
	struct context context;
	event_index event;
	caller_number caller;
	bool is_exact; /* flagged exact, a page fault, or simulated: not a late sample */
	uint64_t samples, period;
	uint64_t weight; /* the sum of the latencies */
	float *history;	 /* its own HISTORY_SLICES sums, or null */
};

/* The position at which a run starts, if that is not in the stack or not in the same mapping. */
#define RUN_START_UNKNOWN UINT64_MAX

/* Straight-line code between two taken branches of a branch stack. */
struct branch_run {
	struct site first;	/* where one branch arrived */
	uint64_t last;		/* the position of the next branch */
	uint64_t count, cycles; /* of the runs that carry cycles */
	uint32_t min_cycles, max_cycles;
	struct context context; /* of the sample, as in a hit, but with no data source */
	event_index event;
};

/* One sample, for those who need more than sums. */
struct sample {
	struct site site;
	struct context context; /* with every field */
	event_index event;
	caller_number caller;
	bool is_exact;
	uint64_t ip; /* as recorded, so ip less the ELF address is the load bias */
	uint64_t time, period, weight;
	uint64_t data_address;	/* 0 if not recorded */
	uint64_t register_mask; /* which of `registers` hold values from the moment of `ip` */
	uint64_t registers[64]; /* by perf's numbers for the machine */
	const struct address_space *space; /* of its process, at that moment */
};

/* Bytes of data, named alike in every process that can reach them. */
struct data_location {
	uint64_t memory; /* stands for the kernel, a process, or an object that processes share */
	uint64_t address;
};

struct data_location sample_locate(const struct sample *sample, uint64_t address);

struct sample_visitor {
	void (*visit)(void *context, const struct sample *sample);
	void *context;
};

struct recording {
	struct string_table strings;
	struct arena arena; /* for the binaries' landmarks */
	VECTOR(struct event) events;
	VECTOR(struct binary_identity) binaries;
	VECTOR(struct hit) hits; /* every sample is in exactly one */
	VECTOR(struct caller) callers;
	VECTOR(struct branch_run) branch_runs;
	VECTOR(string_id) cgroups; /* their paths; empty where the recording gives none */
	struct history history;
	uint64_t lost_samples;
	bool is_incomplete; /* an input was cut short or damaged */
	uint32_t cache_line_size;
	bool is_line_size_assumed; /* it was not recorded, so a join takes the usual one of the code
				    */
	struct recording_sources *sources;
};

/* Null for 0. The result lasts until more samples are read or replayed. */
static inline const struct caller *recording_caller(const struct recording *recording,
						    caller_number number)
{
	return number ? &recording->callers.items[number - 1] : NULL;
}
