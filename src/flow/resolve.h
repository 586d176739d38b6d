/* Weighs all the claims about an address, and names the member that an access touches. */
#pragma once

#include "flow/place.h"
#include "flow/procedure.h"

struct resolution {
	enum reason reason;
	enum unknown_cause cause;
	bool is_doubtful; /* a guess, or news of an array, could change it */

	struct claim claim; /* the one that won; without a type, the one that gave the reason */
	struct place place;
};

/* One value that an instruction loads or stores. */
struct touch {
	struct term address, data;
	position at;
	uint32_t size;
};

void resolve_touch(const struct procedure *procedure, const struct touch *touch,
		   struct resolution *resolution);
struct probe resolve_probe_of(const struct procedure *procedure, const struct touch *touch);
/* The first, or with 1 the second, of an instruction's values. False if it has none. */
bool resolve_find_touch(const struct procedure *procedure, position at, unsigned half,
			struct touch *touch);
