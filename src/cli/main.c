#include "config.h"

#include <signal.h>
#include <string.h>

#include "base/arena.h"
#include "base/faults.h"
#include "base/heap.h"
#include "cli/command.h"
#include "cli/help.h"
#include "cli/output.h"

static const struct command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "cli/commands.def"
#undef COMMAND
	NULL,
};

static const struct command *find_command(const char *name)
{
	for (const struct command *const *command = commands; *command; command++)
		if (strcmp((*command)->name, name) == 0)
			return *command;
	print_notice("'%s' is not a command; 'dtprof --help' lists them", name);
	return NULL;
}

static int run_command(const struct command *command, int argc, char **argv)
{
	CLEANUP(arena_deinit) struct arena arena = { 0 };
	void *settings = arena_allocate(&arena, 1, command->settings_size);
	struct parsed_options parsed;
	struct error *error = options_parse(command->options, command->stops_at_argument, argc,
					    argv, &arena, settings, &parsed);
	if (error)
		return command_refuse(command, error);
	if (!parsed.wants_help)
		return command->run(settings, parsed.arguments);
	help_print_command(stdout, command);
	return EXIT_RESULT;
}

static int dispatch(int argc, char **argv)
{
	if (argc < 2) {
		help_print_overview(stderr, commands);
		return EXIT_MISUSE;
	}
	if (strcmp(argv[1], "--version") == 0 || strcmp(argv[1], "version") == 0) {
		puts(PACKAGE_STRING);
		return EXIT_RESULT;
	}
	bool wants_help = strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 ||
			  strcmp(argv[1], "help") == 0;
	if (wants_help && argc == 2) {
		help_print_overview(stdout, commands);
		return EXIT_RESULT;
	}
	const struct command *command = find_command(argv[wants_help ? 2 : 1]);
	if (!command)
		return EXIT_MISUSE;
	if (!wants_help)
		return run_command(command, argc - 1, argv + 1);
	help_print_command(stdout, command);
	return EXIT_RESULT;
}

/* A handler, unlike SIG_IGN, is not passed on to the programs that dtprof starts. */
static void let_the_write_fail(int signal_number)
{
	(void)signal_number;
}

int main(int argc, char **argv)
{
	heap_tune();
	faults_survive_lost_pages();
	signal(SIGPIPE, SIG_DFL);
	signal(SIGXFSZ, let_the_write_fail);
	int status = dispatch(argc, argv);
	int flush_status = command_finish(output_flush_standard());
	return status ?: flush_status;
}
