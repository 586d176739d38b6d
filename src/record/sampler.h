/* Runs a perf that writes its samples to a pipe, and the command that it watches. */
#pragma once

#include <stdio.h>

#include "record/child.h"
#include "record/run.h"

/* Zeroed, it runs nothing. However dtprof ends, the kernel sends both children SIGTERM. */
struct sampler {
	struct command_line perf_line, command_line;
	struct child perf, command;
	int control;	  /* a socket to perf, or 0 */
	FILE *complaints; /* perf's standard error */
};

/* Chooses the event as `record` does, and says which. */
MUST_USE struct error *sampler_init(struct sampler *sampler, const struct record_settings *settings,
				    struct word_list command);
/* Ends perf and the command. */
void sampler_deinit(struct sampler *sampler);

/*
 * Returns once perf records. It writes to `samples`, which must be read meanwhile. If `output` is
 * set, the command writes there in place of the terminal, and has no input.
 */
MUST_USE struct error *sampler_start(struct sampler *sampler,
				     const struct record_settings *settings, int samples,
				     FILE *output);
/* Makes perf hand over what it has, and ends it once the command has ended. */
void sampler_poll(struct sampler *sampler);
/* After the stream's end: an error with perf's message, unless it ended with its target. */
MUST_USE struct error *sampler_check_end(struct sampler *sampler);
