/* The raw log of FreeBSD's `pmcstat -O`. It is read for its changes, then for its samples. */
#pragma once

#include "binary/binary.h"
#include "input/common/source.h"
#include "input/common/tally.h"

/* `program` is the file of --binary, or null. */
MUST_USE struct error *hwpmc_read(struct tally *tally, struct source *source,
				  const struct search_options *search, const char *program,
				  bool wants_callers);
