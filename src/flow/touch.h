/* One value that an instruction loads or stores. */
#pragma once

#include "flow/place.h"
#include "flow/procedure.h"

struct touch {
	struct term address, data;
	position at;
	uint32_t size;
};

/* The first, or with 1 the second, of an instruction's values. False if it has none. */
bool touch_find(const struct procedure *procedure, position at, unsigned half, struct touch *touch);
struct probe touch_probe(const struct procedure *procedure, const struct touch *touch);
/* Whether the address has an index with only two values. */
bool touch_has_two_way_index(const struct procedure *procedure, const struct touch *touch);
