/*
 * The file of gperftools' CPU profiler. It is in 64-bit words, but for the text at its end:
 *
 *	0 3 0 MICROSECONDS 0		the header, with the period
 *	COUNT DEPTH ADDRESS...		any number of stacks
 *	0 1 0
 *	the lines of /proc/self/maps
 */
#pragma once

#include "input/common/cursor.h"
#include "input/pprof/stacks.h"

bool gperftools_is_present(struct cursor bytes);
MUST_USE struct error *gperftools_read(struct pprof_stacks *stacks, struct cursor bytes);
