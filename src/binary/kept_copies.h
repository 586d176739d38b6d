/* Copies of binaries in perf's build-id cache, where they are found again after a rebuild. */
#pragma once

#include "base/error.h"
#include "model/identity.h"

/* $PERF_BUILDID_DIR, else ~/.debug, else null. The caller frees it. */
char *kept_copies_folder(void);
/* Does nothing if there is a copy already, or the file is no longer that build. */
MUST_USE struct error *kept_copy_add(const char *path, const struct build_id *id);

/* Its size is 0 if the file has none, or cannot be read. */
struct build_id build_id_of_file(const char *path);
