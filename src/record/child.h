/* Running the recorders. */
#pragma once

#include <signal.h>

#include "base/arena.h"
#include "base/error.h"
#include "base/shell.h"
#include "base/text.h"
#include "base/vector.h"

/* A zeroed command line is empty. It holds copies of its words. */
struct command_line {
	VECTOR(char *) words;
	int streams[3]; /* what to run it with as standard input, output and error; 0 for dtprof's
			 */
	struct arena arena;
};

void command_line_deinit(struct command_line *line);
#define AUTO_COMMAND_LINE CLEANUP(command_line_deinit) struct command_line

void command_line_add_list(struct command_line *line, struct word_list words);
#define COMMAND_LINE_ADD(line, ...)                                                \
	command_line_add_list(line,                                                \
			      (struct word_list){ (const char *[]){ __VA_ARGS__ }, \
						  ARRAY_SIZE(((const char *[]){ __VA_ARGS__ })) })

/* The path at which exec would find it, or null. The caller frees it. */
char *program_find(const char *name);
bool program_exists(const char *name);

/* Zeroed, it is no process. */
struct child {
	pid_t pid;   /* 0 once it has ended */
	int status;  /* once ended, as in a shell: above 128 for a signal */
	int channel; /* a socket to it, while `has_channel` */
	bool has_channel;
	const char *name;
};

/* Closes the channel and waits. A held command then ends unstarted, and a recorder finishes. */
void child_finish(struct child *child);
#define AUTO_CHILD CLEANUP(child_finish) struct child

/* While they are held, the signals that would end dtprof wait for signals_await(). */
struct held_signals {
	sigset_t awaited, previous;
	/* A process in our group, which shows whether a signal went to the whole group. */
	struct child witness;
};

void signals_hold(struct held_signals *signals);
void signals_release(struct held_signals *signals);
/* Waits a moment, or until a child ends. Gives a signal that came, passed on to `child`; else 0. */
int signals_await(const struct held_signals *signals, pid_t child);

/* Makes a process that does not run the command until it is released. */
MUST_USE struct error *child_hold(struct child *child, struct command_line *line,
				  const struct held_signals *signals, bool keeps_off_stdout);
/* Fails if the command cannot start. */
MUST_USE struct error *child_release(struct child *child);
/*
 * Starts a recorder where the terminal's signals do not reach it, and waits until it records. Its
 * command line must end where its own command would follow. It records until child_finish().
 */
MUST_USE struct error *child_start_recorder(struct child *child, struct command_line *line,
					    const struct held_signals *signals, bool *is_recording);
bool child_is_running(struct child *child);

/* Runs it with no input or output, and collects its standard error. True if it succeeds. */
bool child_try(struct command_line *line, struct text *complaints);
