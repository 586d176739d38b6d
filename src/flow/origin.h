/* Finds the source type behind a record that an instruction's facts name. */
#pragma once

#include "flow/infer/inference.h"

/* Among what the instruction accesses or passes, and all that those hold; or null. */
struct source_type *origin_find(struct inference *inference, position at, struct type_table *types,
				uint64_t identity);
