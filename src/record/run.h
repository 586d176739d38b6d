/* What to record, and the state that the parts of a recorder share. */
#pragma once

#include "base/shell.h"
#include "record/binaries.h"

struct record_settings {
	const char *output;
	const char *events, *frequency, *period, *pids, *cpus; /* as perf takes them, or null */
	const char *cgroups;
	const char *call_graph; /* as perf takes it, or null */
	bool uses_frame_pointers, has_no_callers;
	bool all_cpus, all_cgroups;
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
