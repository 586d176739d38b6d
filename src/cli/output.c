#include "cli/output.h"

#include <errno.h>
#include <signal.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tui/terminal.h"

enum { SHELL_CANNOT_RUN = 126, SHELL_NOT_FOUND = 127 };

static bool is_capable_terminal(void)
{
	const char *terminal = getenv("TERM");
	return isatty(STDOUT_FILENO) && terminal && *terminal && strcmp(terminal, "dumb") != 0;
}

static bool is_for_programs(const struct output_settings *settings)
{
	return settings->format == FORMAT_JSON || settings->format == FORMAT_CSV;
}

bool output_wants_viewer(const struct output_settings *settings)
{
	return (settings->format == FORMAT_AUTO || settings->format == FORMAT_VIEWER) &&
	       terminal_is_usable();
}

bool output_wants_color(const struct output_settings *settings)
{
	if (is_for_programs(settings))
		return false;
	if (settings->color != COLOR_AUTO)
		return settings->color == COLOR_ALWAYS;
	const char *refusal = getenv("NO_COLOR");
	return !(refusal && *refusal) && is_capable_terminal();
}

static const char *pager_command(void)
{
	return getenv("PAGER") ?: "command -v less >/dev/null && exec less; exec cat";
}

static FILE *start_pager(void)
{
	if (!*pager_command())
		return NULL;
	/* Quit if one screen is enough, show colour, and leave the text on the screen. */
	setenv("LESS", "FRX", 0);
	FILE *pager = popen(pager_command(), "we");
	if (pager) {
		/* The pager has the terminal now, and the user may leave it early. */
		signal(SIGPIPE, SIG_IGN);
		signal(SIGINT, SIG_IGN);
	}
	return pager;
}

void output_open(struct output *output, const struct output_settings *settings)
{
	FILE *pager = !is_for_programs(settings) && is_capable_terminal() ? start_pager() : NULL;
	*output = (struct output){
		.stream = pager ?: stdout,
		.has_color = output_wants_color(settings),
		.is_paged = pager != NULL,
	};
}

struct error *output_close(struct output *output)
{
	if (!output->is_paged)
		return output_flush_standard();
	fflush(output->stream);
	__fpurge(output->stream);
	int status = pclose(output->stream);
	if (WIFEXITED(status) &&
	    (WEXITSTATUS(status) == SHELL_CANNOT_RUN || WEXITSTATUS(status) == SHELL_NOT_FOUND))
		return error_create(
			"cannot run the pager '%s'; set PAGER to another, or to nothing",
			pager_command());
	return NULL;
}

struct error *output_flush_standard(void)
{
	if (fflush(stdout) == 0 && !ferror(stdout))
		return NULL;
	struct error *error = error_create("cannot write to standard output: %s", strerror(errno));
	__fpurge(stdout);
	clearerr(stdout);
	return error;
}
