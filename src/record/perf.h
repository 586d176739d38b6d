/* Records with the installed perf. */
#pragma once

#include "record/child.h"
#include "record/run.h"

MUST_USE struct error *record_with_perf(struct record_run *run);
/* Chooses an event that needs no decoding, and fills `line` up to where the output is named. */
MUST_USE struct error *perf_plan_live(const struct record_settings *settings,
				      struct command_line *line);
/* What perf said, on one line and without the usage text that follows it. The caller frees it. */
char *perf_summarize(const char *complaints);
