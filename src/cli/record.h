/* The parts of `dtprof record`. */
#pragma once

#include <stdio.h>

#include "base/error.h"
#include "cli/options.h"
#include "cli/record_binaries.h"

struct record_settings {
	const char *output;
	const char *events, *frequency, *period, *pids, *cpus; /* as perf takes them, or null */
	bool all_cpus;
	bool simulate;
	bool keeps_no_binaries;
};

/* One run of a recorder. */
struct record_run {
	const struct record_settings *settings;
	struct word_list command;
	struct binary_watch watch;
	bool has_displaced; /* the earlier recording is FILE.old now */
	int status;	    /* of the command */
};

MUST_USE struct error *record_with_perf(struct record_run *run);
MUST_USE struct error *record_with_callgrind(struct record_run *run);

/* Whether the output is a file, or none yet, and not a pipe or a device. */
bool record_output_is_file(const char *path);
/* Fails if a recording could not be put there. */
MUST_USE struct error *record_output_check(const char *path);
/* Renames an earlier recording to FILE.old, and sets aside what had that name. */
MUST_USE struct error *record_output_displace(struct record_run *run);
/* Puts both back. */
void record_output_restore(struct record_run *run);
/* Reads the new recording, keeps copies of its binaries, and says what there is. */
void record_output_finish(struct record_run *run);
