/* One line on a terminal's standard error, for work that takes over a second. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "analysis/analysis.h"

struct progress {
	int64_t next_update; /* in milliseconds */
	bool is_shown;
};

/* Starts the clock, and has analyses with these options report here. */
void progress_init(struct progress *progress, struct analysis_options *options);
/* Takes the line off the screen. Call it before printing results. */
void progress_clear(struct progress *progress);
