/* A sample's callers, from its stack dump, its branch records or its call chain. */
#pragma once

#include "input/perf/frame_rules.h"
#include "input/perf/sample.h"

/* The entry must have a record. `space` is the kernel's for a sample in the kernel, else that of
 * its process. */
caller_number perf_callers_of(struct frame_rules *rules, const struct address_space *space,
			      const struct timed_entry *entry);
