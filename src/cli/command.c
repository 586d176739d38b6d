#include "cli/command.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/memory.h"

int command_finish(struct error *error)
{
	if (!error)
		return EXIT_RESULT;
	print_notice("%s", error->message);
	error_destroy(error);
	return EXIT_NO_RESULT;
}

int command_misuse(const struct command *command, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	AUTO_FREE char *message = memory_format_list(format, arguments);
	va_end(arguments);
	print_notice("%s", message);
	fprintf(stderr, "Try 'dtprof %s --help'.\n", command->name);
	return EXIT_MISUSE;
}

int command_refuse(const struct command *command, struct error *error)
{
	int status = command_misuse(command, "%s", error->message);
	error_destroy(error);
	return status;
}
