/* Records with the installed perf. */
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "cli/record.h"
#include "cli/record_child.h"
#include "cli/record_events.h"

/* A prime, so that it keeps no step with a loop. SPE's own default fills a disk in minutes. */
static const char TRACE_PERIOD[] = "65537";

struct plan {
	const struct event_choice *choice;
	bool has_build_ids_in_mappings; /* needs Linux 5.12 */
};

static bool watches_processors(const struct record_settings *settings)
{
	return settings->all_cpus || settings->cpus;
}

static void add_options(struct command_line *line, const struct record_settings *settings,
			struct plan plan)
{
	enum sampling_kind kind = plan.choice->kind;
	COMMAND_LINE_ADD(line, "perf", "record", "-e", plan.choice->events, "--sample-cpu", "-N");
	/* The timer has no data address, but this also notes the memory that processes share. */
	if (kind == SAMPLING_MEMORY || kind == SAMPLING_FAULTS || kind == SAMPLING_TIMER)
		COMMAND_LINE_ADD(line, "-d");
	if (kind == SAMPLING_MEMORY)
		COMMAND_LINE_ADD(line, "-W");
	/* The registers at the interrupt serve for the kernel's own data too. */
	if (kind == SAMPLING_TIMER)
		COMMAND_LINE_ADD(line,
				 watches_processors(settings) ? "--intr-regs" : "--user-regs");
	if (plan.has_build_ids_in_mappings)
		COMMAND_LINE_ADD(line, "--buildid-mmap");
	if (settings->period || kind == SAMPLING_TRACE)
		COMMAND_LINE_ADD(line, "-c", settings->period ?: TRACE_PERIOD);
	else if (settings->frequency)
		COMMAND_LINE_ADD(line, "-F", settings->frequency);
	if (settings->all_cpus)
		COMMAND_LINE_ADD(line, "-a");
	if (settings->cpus)
		COMMAND_LINE_ADD(line, "-C", settings->cpus);
	if (settings->pids)
		COMMAND_LINE_ADD(line, "-p", settings->pids);
	/* Watching for BPF programs, which have no DWARF, delays perf's exit by a second. */
	COMMAND_LINE_ADD(line, "--no-bpf-event");
}

static bool works(const struct record_settings *settings, struct plan plan, struct text *complaints)
{
	AUTO_COMMAND_LINE line = { 0 };
	add_options(&line, settings, plan);
	COMMAND_LINE_ADD(&line, "-o", "-", "--", "true");
	text_truncate(complaints, 0);
	return child_try(&line, complaints);
}

static struct error *no_permission(const struct record_settings *settings)
{
	long needed = watches_processors(settings) ? 0 : 2;
	long level = kernel_setting("/proc/sys/kernel/perf_event_paranoid", needed);
	if (level > needed)
		return error_create(
			"perf may not record here: kernel.perf_event_paranoid is %ld. "
			"Allow it with `sudo sysctl kernel.perf_event_paranoid=%ld`, or "
			"use `dtprof record --simulate`, which needs no privileges",
			level, needed);
	return error_create("perf may not record this. Kernel events need `sudo sysctl "
			    "kernel.perf_event_paranoid=%ld` (it is %ld), another user's process "
			    "needs root, and a container needs CAP_PERFMON. `dtprof record "
			    "--simulate` needs no privileges",
			    MIN(needed, 1), level);
}

/* What perf said, on one line and without the usage text that follows it. */
static char *summary_of(const char *complaints)
{
	struct text summary = { 0 };
	AUTO_FREE char *copy = memory_copy_string(complaints);
	for (char *rest = copy, *word;
	     (word = strsep(&rest, " \t\n")) && strcmp(word, "Usage:") != 0;)
		if (*word)
			text_append_format(&summary, "%s%s", summary.length ? " " : "", word);
	return summary.bytes ?: memory_copy_string("no message");
}

static struct error *refusal(const struct record_settings *settings, const char *complaints)
{
	if (strcasestr(complaints, "paranoid") || strcasestr(complaints, "permission") ||
	    strstr(complaints, "not permitted"))
		return no_permission(settings);
	AUTO_FREE char *summary = summary_of(complaints);
	return error_create(
		"perf cannot record this (%s). `dtprof record --simulate` needs no perf", summary);
}

static struct error *choose(const struct record_settings *settings,
			    const struct event_choices *choices, struct plan *plan)
{
	AUTO_TEXT complaints = { 0 };
	vector_for_each(choice, &choices->all) {
		*plan = (struct plan){ choice, true };
		if (works(settings, *plan, &complaints))
			return NULL;
		plan->has_build_ids_in_mappings = false;
		if (strstr(text_string(&complaints), "build") &&
		    works(settings, *plan, &complaints))
			return NULL;
	}
	return refusal(settings, text_string(&complaints));
}

/* A trace that cannot be decoded stays, so that nothing is lost. */
static void decode_trace(const char *path)
{
	AUTO_FREE char *decoded = memory_format("%s.decoded-%d", path, getpid());
	AUTO_COMMAND_LINE line = { 0 };
	AUTO_TEXT complaints = { 0 };
	COMMAND_LINE_ADD(&line, "perf", "inject", "--itrace=M", "--strip", "-i", path, "-o",
			 decoded);
	if (child_try(&line, &complaints) && rename(decoded, path) == 0)
		return;
	unlink(decoded);
	AUTO_FREE char *summary = summary_of(text_string(&complaints));
	print_warning("perf inject could not turn the trace in %s into samples: %s", path, summary);
}

static struct error *run_perf(const struct record_settings *settings, struct plan plan,
			      struct word_list command, int *status)
{
	const char *output = settings->output;
	AUTO_COMMAND_LINE line = { 0 };
	add_options(&line, settings, plan);
	COMMAND_LINE_ADD(&line, "-o", output);
	if (command.count)
		COMMAND_LINE_ADD(&line, "--");
	command_line_add_list(&line, command);

	bool is_file = record_output_is_file(output), was_rotated;
	TRY(record_output_rotate(output, &was_rotated));
	struct error *error = child_run(&line, SIGNAL_ITS_CHILD, status);
	struct stat written;
	if (!error && is_file && (stat(output, &written) < 0 || !written.st_size))
		error = error_create("perf wrote nothing to %s; its own message says why", output);
	if (error && was_rotated)
		record_output_restore(output);
	if (!error && is_file && plan.choice->kind == SAMPLING_TRACE)
		decode_trace(output);
	/* With no command, a signal is the way to end a recording. */
	if (!command.count && (*status == 128 + SIGINT || *status == 128 + SIGTERM))
		*status = 0;
	return error;
}

struct error *record_with_perf(const struct record_settings *settings, struct word_list command,
			       int *status)
{
	if (!program_exists("perf"))
		return error_create(
			"perf is not installed. Install linux-perf (Debian) or "
			"linux-tools-generic (Ubuntu), or use `dtprof record --simulate`");
	CLEANUP(event_choices_deinit) struct event_choices choices = { 0 };
	if (settings->events && *settings->events)
		event_choices_given(&choices, settings->events);
	else
		event_choices_discover(&choices);
	struct plan plan;
	TRY(choose(settings, &choices, &plan));
	/* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): error_create() is never null */
	print_notice("recording with %s: %s%s", plan.choice->description, plan.choice->events,
		     command.count ? "" : "; Ctrl-C ends it");
	if (plan.choice->kind == SAMPLING_TRACE && settings->frequency)
		print_warning("-F is left out, since Arm SPE samples by count; use -c");
	return run_perf(settings, plan, command, status);
}
