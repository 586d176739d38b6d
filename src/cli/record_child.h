/* Running the recorders. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/text.h"
#include "base/vector.h"
#include "cli/options.h"

/* A zeroed command line is empty. It holds copies of its words. */
struct command_line {
	VECTOR(char *) words;
	struct arena arena;
};

void command_line_deinit(struct command_line *line);
#define AUTO_COMMAND_LINE CLEANUP(command_line_deinit) struct command_line

void command_line_add_list(struct command_line *line, struct word_list words);
#define COMMAND_LINE_ADD(line, ...)                                                \
	command_line_add_list(line,                                                \
			      (struct word_list){ (const char *[]){ __VA_ARGS__ }, \
						  ARRAY_SIZE(((const char *[]){ __VA_ARGS__ })) })

/* Whether exec would find it. */
bool program_exists(const char *name);

enum signal_target {
	SIGNAL_THE_CHILD,
	SIGNAL_ITS_CHILD, /* the command that perf runs; perf itself if there is none */
};

/*
 * Runs the program and waits for it, passing on the signals that dtprof gets. The status is as a
 * shell gives it: above 128 for a signal.
 */
MUST_USE struct error *child_run(struct command_line *line, enum signal_target target, int *status);
/* Runs it with no input or output, and collects its standard error. True if it succeeds. */
bool child_try(struct command_line *line, struct text *complaints);
