/* A pointer's footprint is all the accesses through it. It tells its possible types apart. */
#pragma once

#include "flow/resolve/probe.h"

void footprints_find(struct footprints *footprints, const struct inference *inference);
void footprints_deinit(struct footprints *footprints);

/* How the accesses through a pointer would fall if it pointed to `offset` in `type`. */
struct footprint_fit footprint_fit(const struct inference *inference, struct term pointer,
				   struct source_type *type, int64_t offset);
