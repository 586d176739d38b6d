/*
 * The records of a hwpmc log, as FreeBSD's sys/pmclog.h gives them. Each starts with 16 bytes:
 * its length (2), its type (1), 0xee (1), padding (4) and the processor's time stamp (8).
 */
#pragma once

#include "input/common/cursor.h"
#include "input/common/source.h"
#include "model/identity.h"

/* Those that dtprof uses, with their bodies. Numbers have 4 bytes, but addresses and rates 8. */
enum hwpmc_type {
	HWPMC_CLOSE = 1,
	HWPMC_DROP = 2,		      /* in later versions: pmc, cpu, flags, count */
	HWPMC_INITIALIZE = 3,	      /* version, kind of processor, stamps a second (8), ... */
	HWPMC_ALLOCATE = 5,	      /* pmc, event, flags, padding, rate */
	HWPMC_ATTACH = 6,	      /* pmc, pid, path */
	HWPMC_EXEC = 9,		      /* pid, pmc, one or two addresses, path */
	HWPMC_EXIT = 10,	      /* pmc, pid, ... */
	HWPMC_FORK = 11,	      /* pid, the child's pid */
	HWPMC_SYSTEM_EXIT = 12,	      /* pid */
	HWPMC_MAP_IN = 14,	      /* pid, log2 of the page size or 0, address, path */
	HWPMC_MAP_OUT = 15,	      /* pid, padding, first address, end */
	HWPMC_CALL_CHAIN = 16,	      /* pid, tid, pmc, cpu << 16 | flags, addresses */
	HWPMC_ALLOCATE_SOFTWARE = 17, /* pmc, event, flags, padding, perhaps a rate, name */
	HWPMC_THREAD_NAME = 18,	      /* tid, pid, flags, padding, name */
	HWPMC_PROCESS_NAME = 20,      /* pid, flags, name */
};

/* Each processor fills a buffer of its own, so the order in the file only breaks ties. */
struct hwpmc_moment {
	uint64_t stamp, offset;
};

static inline bool hwpmc_is_before(struct hwpmc_moment left, struct hwpmc_moment right)
{
	return left.stamp != right.stamp ? left.stamp < right.stamp : left.offset < right.offset;
}

struct hwpmc_record {
	struct hwpmc_moment moment;
	enum hwpmc_type type;
	struct cursor body; /* lasts until the next record is read */
};

struct hwpmc_log {
	struct source *source;
	enum machine machine;
	uint64_t stamps_a_second; /* 0 if the log does not say, as on arm64 */
	uint64_t first_offset;	  /* of the record after HWPMC_INITIALIZE */
	bool is_damaged;	  /* reading stopped at something that is no record */
};

bool hwpmc_is_present(struct source *source);
/* Reads the first record, and refuses the versions and machines that are not known. */
MUST_USE struct error *hwpmc_log_init(struct hwpmc_log *log, struct source *source);
/* False after the last whole record. */
bool hwpmc_log_next(struct hwpmc_log *log, struct hwpmc_record *record);
