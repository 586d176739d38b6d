/* Files from the servers in DEBUGINFOD_URLS. */
#pragma once

#include "model/identity.h"

enum served_file { SERVED_DEBUG_FILE, SERVED_EXECUTABLE };

/* Null unless the user has named servers. */
const char *debuginfod_servers(void);
/* The path of the local copy, which the caller frees, or null. */
char *debuginfod_fetch(const struct build_id *id, enum served_file kind);
