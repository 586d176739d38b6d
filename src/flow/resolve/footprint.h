/* A pointer's footprint is all the accesses through it. It tells its possible types apart. */
#pragma once

#include "flow/resolve/member_path.h"
#include "flow/resolve/probe.h"

struct footprint_access footprint_access_of(const struct inference *inference,
					    const struct memref *memref);
void footprints_find(struct footprints *footprints, const struct inference *inference);
void footprints_deinit(struct footprints *footprints);

/* How the accesses through a pointer would fall if it pointed to `offset` in `type`. */
struct footprint_fit footprint_fit(const struct inference *inference, struct term pointer,
				   struct source_type *type, int64_t offset);
/* Counts one access, which is `at` bytes into the type. `path` is set if it fits exactly. */
void footprint_fit_access(const struct inference *inference, const struct footprint_access *access,
			  struct source_type *type, uint64_t at, struct member_path *path,
			  struct footprint_fit *fit);
