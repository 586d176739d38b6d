/*
 * A command is one file that defines `const struct command NAME_command`, and a line of
 * commands.def.
 */
#pragma once

#include "base/error.h"
#include "cli/options.h"

enum exit_status {
	EXIT_RESULT = 0,
	EXIT_NO_RESULT = 1,
	EXIT_MISUSE = 2,
};

struct command {
	const char *name;
	const char *summary;	 /* a phrase for the list of commands */
	const char *usage;	 /* what follows "dtprof NAME"; one form a line */
	const char *description; /* lines of at most 80 columns, or null */
	const char *examples;	 /* one a line, or null */
	const struct option_binding *options;
	size_t settings_size;
	bool stops_at_argument; /* the first word that is no option ends the options */
	/* Gets zeroed settings with the options filled in. Returns the exit status. */
	int (*run)(void *settings, struct word_list arguments);
};

#define COMMAND(name) extern const struct command name##_command;
#include "cli/commands.def"
#undef COMMAND

/* Prints and destroys the error, if there is one. Returns the exit status that goes with it. */
int command_finish(struct error *error);
/* Says what is wrong with the command line, and returns EXIT_MISUSE. */
int command_misuse(const struct command *command, const char *format, ...) PRINTF_LIKE(2);
/* Likewise from an error, which it destroys. */
int command_refuse(const struct command *command, struct error *error);
