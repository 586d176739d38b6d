/*
 * What perf.data adds to the kernel's perf_event.h.
 *
 *	file      = header attributes data features     the header says where each lies
 *	pipe      = short-header record...              attributes and features are records too
 *	directory = a file named "data", and further records in data.0, data.1 and so on
 *	record    = type:32 misc:16 size:16 body
 *
 * The bodies of all compressed records together are one zstd stream of further records.
 */
#pragma once

#include <linux/perf_event.h>

#include "input/common/cursor.h"

enum { PERF_MAGIC_SIZE = 8, RECORD_HEADER_SIZE = 8 };

/* The records that perf itself writes. */
enum tool_record_type {
	RECORD_FIRST_OF_TOOL = 64,
	RECORD_ATTRIBUTES = 64,
	RECORD_EVENT_TYPE = 65,
	RECORD_TRACING_DATA = 66,
	RECORD_BUILD_ID = 67,
	RECORD_FINISHED_ROUND = 68,
	RECORD_AUXTRACE_INFO = 70,
	RECORD_AUXTRACE = 71,
	RECORD_EVENT_UPDATE = 78,
	RECORD_TIME_CONV = 79,
	RECORD_FEATURE = 80,
	RECORD_COMPRESSED = 81,
	RECORD_COMPRESSED2 = 83,
};

enum {
	MISC_BUILD_ID_HAS_SIZE = 1 << 15,
	MISC_LOST_TO_FILTER = 1 << 15,
	BRANCHES_HAVE_COUNTERS = 1 << 19, /* in branch_sample_type */
};

struct record {
	uint32_t type;
	uint16_t misc;
	struct cursor body;
};

/* Some bytes of a record's body, whose size has 16 bits. It holds for a copy of the body too. */
struct body_part {
	uint16_t start, size;
};

static inline struct cursor body_part_in(const uint8_t *body, struct body_part part,
					 bool is_swapped)
{
	return (struct cursor){ body + part.start, part.size, is_swapped, false };
}

/* Without -mpopcnt, x86-64's builtin is a call into libgcc, and each sample needs several. */
static inline size_t count_bits(uint64_t bits)
{
	bits -= bits >> 1 & 0x5555555555555555;
	bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
	return ((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56;
}

struct sample_registers {
	struct body_part values; /* one for each bit of the mask */
	uint64_t mask;
};

/* Where a sample has its fields of varying size. */
struct sample_parts {
	struct body_part branches;	   /* for perf_sample_next_branch(); the latest is first */
	struct body_part calls;		   /* the branches, if they are a call stack */
	struct body_part chain;		   /* addresses and context markers, the innermost first */
	struct body_part stack;		   /* from the user stack pointer on */
	struct sample_registers registers; /* from the moment of the sample */
	struct sample_registers user_registers; /* in the kernel, from the entry to it */
};

static inline unsigned record_mode(uint16_t misc)
{
	return misc & PERF_RECORD_MISC_CPUMODE_MASK;
}

enum attribute_flag {
	FLAG_INHERIT = 1 << 1,
	FLAG_EXCLUDE_USER = 1 << 4,
	FLAG_EXCLUDE_KERNEL = 1 << 5,
	FLAG_PRECISE_SHIFT = 15, /* two bits */
	FLAG_SAMPLE_ID_ALL = 1 << 18,
};
