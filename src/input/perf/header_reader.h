/* Fills a perf_header from the start of a file, or from a pipe's records. */
#pragma once

#include "input/common/source.h"
#include "input/perf/header.h"

/* Looks at the first bytes, without consuming them. */
bool perf_header_is_present(struct source *source);
/* Leaves the source at the first record, and limits it to the records. */
MUST_USE struct error *perf_header_read(struct perf_header *header, struct source *source);
/* Takes one of perf's own records; false if it is damaged. */
bool perf_header_take_record(struct perf_header *header, struct record record);
