/* The recording's file, before and after it is written. */
#pragma once

#include "record/run.h"

/* Whether the output is a file, or none yet, and not a pipe or a device. */
bool record_output_is_file(const char *path);
/* Fails if a recording could not be put there. */
MUST_USE struct error *record_output_check(const char *path);
/* Renames an earlier recording to FILE.old, and sets aside what had that name. */
MUST_USE struct error *record_output_displace(struct record_run *run);
/* Undoes record_output_displace(). */
void record_output_restore(struct record_run *run);
/* Reads the new recording, keeps copies of its binaries, and names the next command. */
void record_output_finish(struct record_run *run);
/* perf makes a new file private, but writes into an empty one, or standard output, as it is. */
MUST_USE struct error *record_output_make_private(const char *path);
