/* Greedy orders for the search to start from. Anchored blocks keep their places in each. */
#pragma once

#include "advice/layout/arrangement.h"

enum first_order {
	FIRST_ORDER_PRESENT,
	FIRST_ORDER_HOT,	 /* hot blocks first, line by line; the others as they are */
	FIRST_ORDER_HOT_ALIGNED, /* and the others by falling alignment */
	FIRST_ORDER_HOT_ON_LINE, /* as HOT, but cold blocks fill up a line that is begun */
	FIRST_ORDER_ALIGNED,	 /* all by falling alignment, which leaves no holes */
	FIRST_ORDER_COUNT,
};

void first_order_make(const struct arranger *arranger, enum first_order kind, uint32_t *order);
