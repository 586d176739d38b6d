/*
 * Decodes a stretch of code from its start to its end. After an instruction whose length is not
 * known, each byte is given as undecoded, up to an address that an earlier instruction jumps to.
 */
#pragma once

#include "arch/decode_memo.h"

struct sweep {
	const struct arch *arch;
	struct decode_memo *memo; /* or null */
	const uint8_t *bytes;
	size_t size;
	uint64_t address; /* of the first byte */

	/* Private, and zero at the start. */
	size_t done;
	struct instruction last; /* that the decoder gave */
	bool *targets;		 /* a flag for each byte; null until a length is unknown */
};

/* False at the end. */
bool sweep_next(struct sweep *sweep, struct instruction *instruction);
void sweep_deinit(struct sweep *sweep);
