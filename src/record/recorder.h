/* Makes a recording, with perf or under Valgrind. */
#pragma once

#include "record/run.h"

/* An empty command records until a signal comes. `status` gets the command's exit status. */
MUST_USE struct error *recorder_run(const struct record_settings *settings,
				    struct word_list command, int *status);
