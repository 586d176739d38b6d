/* Chooses among members that overlap: a union's arms, an enum's variants, bit-fields. */
#pragma once

#include "flow/place.h"

/* How well a path suits an access. The choice is at level `first`, and `offset` is in its record.
 */
int arms_score(const struct place *arm, unsigned first, uint64_t offset, const struct probe *probe);
