/* The parts of `dtprof record`. */
#pragma once

#include <stdio.h>

#include "base/error.h"
#include "cli/options.h"

struct record_settings {
	const char *output;
	const char *events, *frequency, *period, *pids, *cpus; /* as perf takes them, or null */
	bool all_cpus;
	bool simulate;
	bool keeps_no_binaries;
};

/* Each runs the command, and gives its exit status unless there is an error. */
MUST_USE struct error *record_with_perf(const struct record_settings *settings,
					struct word_list command, int *status);
MUST_USE struct error *record_with_callgrind(const struct record_settings *settings,
					     struct word_list command, int *status);

/* Whether the output is a file, or none yet, and not a pipe or a device. */
bool record_output_is_file(const char *path);
/* Fails if a recording could not be put there. */
MUST_USE struct error *record_output_check(const char *path);
/* Renames an earlier recording to PATH.old. */
MUST_USE struct error *record_output_rotate(const char *path, bool *was_rotated);
/* Undoes that. */
void record_output_restore(const char *path);
/* Reads the new recording, keeps copies of its binaries, and says what there is. */
void record_output_finish(const struct record_settings *settings);
