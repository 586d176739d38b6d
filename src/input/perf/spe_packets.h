/*
 * Turns the bytes of an Arm SPE buffer into records, one for each sampled operation. The format is
 * in the Arm Architecture Reference Manual, "Statistical Profiling Extension Sample Record
 * Specification".
 *
 *	record = packet... (end | timestamp)
 *	packet = [extension:8] header:8 payload     little-endian; the header gives the size
 */
#pragma once

#include "input/common/source.h"

enum spe_field {
	SPE_HAS_IP = 1 << 0,
	SPE_HAS_OPERATION = 1 << 1,
	SPE_HAS_SOURCE = 1 << 2,
	SPE_HAS_CONTEXT = 1 << 3,
	SPE_HAS_TIMESTAMP = 1 << 4,
};

enum spe_operation { SPE_NOT_MEMORY, SPE_LOAD, SPE_STORE };

/* The bits of an events packet that dtprof has a use for. */
enum spe_event {
	SPE_L1_ACCESS = 1 << 2,
	SPE_L1_MISS = 1 << 3,
	SPE_TLB_ACCESS = 1 << 4,
	SPE_TLB_MISS = 1 << 5,
	SPE_LAST_LEVEL_ACCESS = 1 << 8,
	SPE_LAST_LEVEL_MISS = 1 << 9,
	SPE_REMOTE = 1 << 10,
	SPE_L2_ACCESS = 1 << 19,
	SPE_L2_MISS = 1 << 20,
	SPE_MODIFIED = 1 << 21,
	SPE_RECENTLY_FETCHED = 1 << 22,
	SPE_SNOOPED = 1 << 23,
};

struct spe_record {
	unsigned fields; /* of enum spe_field */
	enum spe_operation operation;
	uint64_t ip, data_address;
	uint64_t events;
	uint64_t source;    /* in the core's own encoding */
	uint64_t timestamp; /* in ticks of the system counter */
	uint32_t context;   /* Linux keeps the thread's id there */
	uint16_t latency;   /* in cycles, from dispatch to completion */
};

enum { SPE_LONGEST_PACKET = 10 };

/* Zeroed, it is between two records. */
struct spe_decoder {
	struct spe_record record; /* as far as it has come */
	bool is_broken;		  /* that record has a byte that starts no packet */
	uint8_t held;		  /* bytes of `packet` */
	uint8_t packet[SPE_LONGEST_PACKET];
};

enum spe_result { SPE_NEEDS_BYTES, SPE_WHOLE_RECORD, SPE_BROKEN_RECORD };

/* Consumes bytes up to the end of a record, which may have begun in an earlier call. */
enum spe_result spe_decode(struct spe_decoder *decoder, struct byte_window *bytes,
			   struct spe_record *record);
