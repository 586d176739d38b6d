/* What the code around an access shows of it. */
#pragma once

#include "flow/infer/inference.h"
#include "flow/resolve/member_path.h"

struct probe memref_probe(const struct inference *inference, const struct memref *memref);
/* Whether the address has an index with only two values. */
bool memref_has_two_way_index(const struct inference *inference, const struct memref *memref);
