/* What is at a fixed address: a global, a thread-local or per-CPU variable, a table, the frame. */
#pragma once

#include "flow/infer/inference.h"

enum { MAX_STATICS = 2 };

/*
 * The claims about a term of a root or an import. `anchor` is the address that the code indexed,
 * or 0. With an index there can be two, since a constant beside it may lead out of its array.
 */
size_t statics_find(const struct inference *inference, struct term term, struct indexing index,
		    int64_t anchor, struct claim claims[MAX_STATICS]);
