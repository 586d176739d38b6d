/* Which members a new order moves, and the evidence for each move. */
#pragma once

#include "advice/layout/arrangement.h"

enum move_reason {
	MOVE_NONE,
	MOVE_HOT,    /* it joins the members that it is used with */
	MOVE_PARTED, /* it leaves a line that other threads use */
	MOVE_FILLS_HOLE,
	MOVE_COLD, /* it makes room */
};

enum { NO_PARTNER = UINT32_MAX, NO_FUNCTION = UINT32_MAX };

struct proposed_member {
	uint32_t number; /* in the type */
	struct position position;
	enum anchor anchor;
	bool is_hot;
	enum move_reason reason;
	/*
	 * The rival that it is parted from, or the member that it is most used with; or NO_PARTNER.
	 */
	uint32_t partner;
	uint32_t function; /* that uses it most, with the partner if there is one; or NO_FUNCTION */
};

/*
 * Fills in the data members of `members`, which has room for all of the type's, in their new order.
 */
void moves_describe(const struct arranger *arranger, const struct arrangement *arrangement,
		    struct proposed_member *members);

/* "hot", "parted", "fills-hole" or "cold". */
const char *move_reason_name(enum move_reason reason);
