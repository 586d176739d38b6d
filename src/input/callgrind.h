/* What `dtprof record --simulate` adds to a callgrind file. */
#pragma once

/*
 * Starts a comment line that goes on with a build id in hexadecimal, a space and a path. It holds
 * for the costs that follow, until the next one for that path.
 */
#define CALLGRIND_BUILD_ID_NOTE "# dtprof build-id: "

/* A line that says that some process's counts are missing, or end early. */
#define CALLGRIND_INCOMPLETE_NOTE "# dtprof incomplete"

/* The name of the object that an `ob=` or `cob=` line defines, or null. */
const char *callgrind_defined_object(const char *line);
