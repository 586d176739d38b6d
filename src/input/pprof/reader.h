/* Reads a CPU profile in either of pprof's formats, gzipped or not. */
#pragma once

#include "input/common/source.h"
#include "input/common/tally.h"

/* Looks at the first bytes, without consuming them. Profiles of other kinds count too. */
bool pprof_is_present(struct source *source);
/* `program` is the user's file for the main program, or null. */
MUST_USE struct error *pprof_read(struct tally *tally, struct source *source, const char *program,
				  bool wants_callers);
