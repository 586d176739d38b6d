/* Chooses among members that overlap: a union's arms, an enum's variants, bit-fields. */
#pragma once

#include "flow/place.h"

/* How well a path suits an access. `offset` is in the record that has the choice. */
int arms_score(const struct place *arm, uint64_t offset, const struct probe *probe);
