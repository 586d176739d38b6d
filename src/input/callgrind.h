/* Reads callgrind files, with the notes that `dtprof record --simulate` adds. */
#pragma once

#include "input/common/source.h"
#include "input/common/tally.h"

/*
 * Starts a comment line that goes on with a build id in hexadecimal, a space and a path. It holds
 * for the costs that follow, until the next one for that path.
 */
#define CALLGRIND_BUILD_ID_NOTE "# dtprof build-id: "

/* A line that says that some process's counts are missing, or end early. */
#define CALLGRIND_INCOMPLETE_NOTE "# dtprof incomplete"

/* The name of the object that an `ob=` or `cob=` line defines, or null. */
const char *callgrind_defined_object(const char *line);

/* Looks at the first bytes, without consuming them. */
bool callgrind_is_present(struct source *source);
MUST_USE struct error *callgrind_read(struct tally *tally, struct source *source);
