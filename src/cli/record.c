#include <string.h>

#include "cli/caller_options.h"
#include "cli/command.h"
#include "record/recorder.h"

static const struct option_spec specs[] = {
	{ 'o', "output", "FILE", "write here (default perf.data); the last one becomes FILE.old",
	  STORE(TEXT, struct record_settings, output) },
	{ 0, "simulate", NULL, "count exactly under Valgrind; needs no PMU and no privileges",
	  STORE(FLAG, struct record_settings, simulate) },
	{ 'e', "event", "EVENT", "record these perf events, in place of the best one",
	  STORE(COMMA_LIST, struct record_settings, events) },
	{ 'F', "freq", "HZ", "take this many samples a second",
	  STORE(TEXT, struct record_settings, frequency) },
	{ 'c', "count", "N", "take a sample every N events",
	  STORE(TEXT, struct record_settings, period) },
	{ 'a', "all-cpus", NULL, "record the whole machine",
	  STORE(FLAG, struct record_settings, all_cpus) },
	{ 'C', "cpu", "LIST", "record whatever runs on these processors",
	  STORE(COMMA_LIST, struct record_settings, cpus) },
	{ 'p', "pid", "LIST", "record these running processes",
	  STORE(COMMA_LIST, struct record_settings, pids) },
	{ 'G', "cgroup", "NAME", "record whatever runs in this cgroup, such as a container's",
	  STORE(COMMA_LIST, struct record_settings, cgroups) },
	{ 0, "all-cgroups", NULL, "note each sample's cgroup (default with -a, -C and -G)",
	  STORE(FLAG, struct record_settings, all_cgroups) },
	{ 'N', "no-buildid-cache", NULL, "keep no copies of the binaries in ~/.debug",
	  STORE(FLAG, struct record_settings, keeps_no_binaries) },
	{ 0 },
};

static const struct option_group group = { "Options", specs };
static const struct option_binding bindings[] = { { &group, 0 },
						  { &caller_option_group, 0 },
						  { 0 } };

static const char *misuse_of(const struct record_settings *settings, struct word_list command)
{
	bool has_target =
		settings->all_cpus || settings->cpus || settings->pids || settings->cgroups;
	if (settings->simulate && (has_target || settings->all_cgroups || settings->events ||
				   settings->frequency || settings->period))
		return "--simulate counts every access of one command, so it takes none of -e, -F, "
		       "-c, -a, -C, -p, -G and --all-cgroups";
	if (settings->cgroups && settings->pids)
		return "-G and -p both say what to record; give one of them";
	if (settings->cgroups && strchr(settings->cgroups, ',') && !settings->events)
		return "-G pairs several cgroups with the events of -e, in order; name one cgroup, "
		       "such as their parent, or record with -a and report with --cgroups";
	if (settings->frequency && settings->period)
		return "-F and -c both set the rate; give one of them";
	if (!command.count && !has_target)
		return "name a command to run, or what to watch with -p or -a";
	return caller_options_misuse(settings);
}

static int run(void *given, struct word_list command)
{
	struct record_settings *settings = given;
	const char *misuse = misuse_of(settings, command);
	if (misuse)
		return command_misuse(&record_command, "%s", misuse);
	settings->output = settings->output ?: "perf.data";
	int status;
	struct error *error = recorder_run(settings, command, &status);
	return error ? command_finish(error) : status;
}

const struct command record_command = {
	.name = "record",
	.summary = "record a program with the best memory event that this machine has",
	.usage = "[OPTION]... [--] COMMAND [ARGUMENT]...\n"
		 "[OPTION]... -p PID | -a | -G NAME [[--] COMMAND [ARGUMENT]...]",
	.description =
		"Runs perf with precise memory sampling where the processor has it, else\n"
		"with precise cycles, else with the timer. The exit status is the command's.",
	.examples = "dtprof record -- ./server --port 8080\n"
		    "dtprof record -p 4242 -- sleep 10\n"
		    "dtprof record --simulate -- ./benchmark",
	.options = bindings,
	.settings_size = sizeof(struct record_settings),
	.stops_at_argument = true,
	.run = run,
};
