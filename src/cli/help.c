#include "cli/help.h"

#include <string.h>

enum { HELP_COLUMN = 30, PAGE_WIDTH = 80 };

static void print_wrapped(FILE *stream, const char *words)
{
	for (size_t column = HELP_COLUMN; *words; words += strspn(words, " ")) {
		size_t length = strcspn(words, " ");
		if (column > HELP_COLUMN && column + 1 + length > PAGE_WIDTH) {
			fprintf(stream, "\n%*s", HELP_COLUMN, "");
			column = HELP_COLUMN;
		}
		column += (size_t)fprintf(stream, "%s%.*s", column > HELP_COLUMN ? " " : "",
					  (int)length, words);
		words += length;
	}
	fputc('\n', stream);
}

static void print_option(FILE *stream, const struct option_spec *spec)
{
	int column = spec->letter ? fprintf(stream, "  -%c, --%s", spec->letter, spec->name)
				  : fprintf(stream, "      --%s", spec->name);
	if (spec->kind == OPTION_OPTIONAL_TEXT)
		column += fprintf(stream, "[=%s]", spec->argument);
	else if (spec->argument)
		column += fprintf(stream, "=%s", spec->argument);
	if (column + 2 > HELP_COLUMN) {
		fputc('\n', stream);
		column = 0;
	}
	fprintf(stream, "%*s", HELP_COLUMN - column, "");
	print_wrapped(stream, spec->help);
}

static void print_options(FILE *stream, const struct option_binding *binding)
{
	for (const char *title = ""; binding && binding->group; binding++) {
		if (strcmp(title, binding->group->title) != 0)
			fprintf(stream, "\n%s:\n", binding->group->title);
		title = binding->group->title;
		for (const struct option_spec *spec = binding->group->specs; spec->name; spec++)
			print_option(stream, spec);
	}
}

/* Prints the first of the lines, and returns the others. */
static const char *print_line(FILE *stream, const char *lines)
{
	size_t length = strcspn(lines, "\n");
	fprintf(stream, "%.*s\n", (int)length, lines);
	return lines + length + (lines[length] == '\n');
}

void help_print_command(FILE *stream, const struct command *command)
{
	for (const char *form = command->usage; *form; form = print_line(stream, form))
		fprintf(stream, "%s dtprof %s ",
			form == command->usage ? "Usage:" : "   or:", command->name);
	fputc('\n', stream);
	for (const char *line = command->description ?: command->summary; *line;)
		line = print_line(stream, line);
	print_options(stream, command->options);
	if (command->examples) {
		fputs("\nExamples:\n", stream);
		for (const char *line = command->examples; *line; line = print_line(stream, line))
			fputs("  ", stream);
	}
	fprintf(stream, "\nThe manual is in dtprof-%s(1).\n", command->name);
}

void help_print_overview(FILE *stream, const struct command *const *commands)
{
	fputs("Usage: dtprof COMMAND [OPTION...]\n"
	      "   or: dtprof --help | --version\n\n"
	      "Shows which types and members a program's memory accesses touch.\n\n"
	      "Commands:\n",
	      stream);
	for (; *commands; commands++)
		fprintf(stream, "  %-10s %s\n", (*commands)->name, (*commands)->summary);
	fputs("\nTo start:\n"
	      "  dtprof record -- ./program\n"
	      "  dtprof report --type\n\n"
	      "'dtprof COMMAND --help' lists a command's options. The manual is in dtprof(1).\n",
	      stream);
}
