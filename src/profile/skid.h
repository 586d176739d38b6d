/* A late sample names the instruction after the one that was waited for. This finds that one. */
#pragma once

#include "model/facts.h"

enum skid_mode {
	SKID_AUTO, /* moves the samples that are not exact */
	SKID_NONE,
	SKID_PREVIOUS, /* moves all */
};

struct sample_timing {
	bool is_late;
	bool waits_for_interrupts; /* a timer's sample, which a kernel can hold back */
};

/* What a sample is counted under. */
struct origin {
	uint64_t address;
	const struct instruction_facts *instruction; /* at `address`; null if none is known */
	const struct access *access; /* null unless the sample is put down to an access */
	enum reason reason;	     /* REASON_NONE if the access has a type */
	enum reason own_reason; /* the same, but for the function's lack of debug information */
	struct argument_offset argument; /* of all the accesses that fit */
	bool has_run;			 /* the sample's registers are from after the instruction */
	bool is_one_of_several;		 /* other instructions that touch the same member fit too */
};

/* `function` holds `address`, or is null. The origin is always in the same function. */
struct origin skid_find_origin(const struct function_facts *function, uint64_t address,
			       struct sample_timing timing);
/* Marks each instruction whose access skid_find_origin() may read or give. It reads none. */
void skid_mark_examined(const struct function_facts *function, uint64_t address, bool *is_examined);
