/* What each register and slot holds, in the order of addresses: the order of DWARF's ranges. */
#pragma once

#include "flow/executor.h"

struct numbering;

struct history {
	const struct arch *arch;
	VECTOR(struct change) changes;	/* by holder, then by position */
	VECTOR(uint32_t) first_changes; /* by holder */
	struct term entry[REGISTER_COUNT];
	struct term body[REGISTER_COUNT]; /* the frame address that it mostly has, if any */
};

void history_build(struct history *history, const struct numbering *numbering);
void history_deinit(struct history *history);

/* The change that is in force before an instruction. Those after it lead up to history_end(). */
const struct change *history_change_at(const struct history *history, holder_id holder,
				       position at);
const struct change *history_end(const struct history *history, holder_id holder);

static inline struct term history_term_at(const struct history *history, holder_id holder,
					  position at)
{
	return history_change_at(history, holder, at)->term;
}

/* Where a location that holds for a whole scope is in the frame; false if it is elsewhere. */
bool history_frame_address(const struct history *history, const struct location *location,
			   struct term *address);
