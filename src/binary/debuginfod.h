/* Files from the servers in DEBUGINFOD_URLS. */
#pragma once

#include <stdbool.h>

#include <stddef.h>

#include "model/identity.h"

enum served_file { SERVED_DEBUG_FILE, SERVED_EXECUTABLE };

/* Null unless the user has named servers. */
const char *debuginfod_servers(void);
/* Whether there are servers, and several threads may ask them at once. */
bool debuginfod_can_overlap(void);
/* Called now and then, by one thread at a time. `files` is 0 when no request is left. */
typedef void download_observer(void *context, size_t files, uint64_t bytes);
/* There is one observer, or null. Set it while no request runs. */
void debuginfod_observe(download_observer *observer, void *context);
/* Thread-safe. The path of the local copy, which the caller frees, or null. */
char *debuginfod_fetch(const struct build_id *id, enum served_file kind);
