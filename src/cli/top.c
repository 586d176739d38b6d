#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/caller_options.h"
#include "cli/profile_settings.h"
#include "cli/table_options.h"
#include "render/report/contents.h"
#include "tui/viewer.h"

static const double DEFAULT_DELAY = 2; /* seconds, as in perf top */
static const double MIN_DELAY = 0.1, MAX_DELAY = 86400;

struct top_settings {
	struct live_options live;
	struct profile_options profile;
	struct output_settings output;
	struct source_options source;
	struct table_settings table;
	const char *delay;
	struct percent percent_limit;
};

#define SETTING(how, field) STORE(how, struct top_settings, field)

static const struct option_group sampling_option_group = {
	"Samples",
	(const struct option_spec[]){
		{ 'a', "all-cpus", NULL, "watch the whole machine (the default with no target)",
		  SETTING(FLAG, live.record.all_cpus) },
		{ 'C', "cpu", "LIST", "watch whatever runs on these processors",
		  SETTING(COMMA_LIST, live.record.cpus) },
		{ 'p', "pid", "LIST", "watch these running processes",
		  SETTING(COMMA_LIST, live.record.pids) },
		{ 'e', "event", "EVENT", "sample these perf events, in place of the best one",
		  SETTING(COMMA_LIST, live.record.events) },
		{ 'F', "freq", "HZ", "take this many samples a second",
		  SETTING(TEXT, live.record.frequency) },
		{ 'c', "count", "N", "take a sample every N events",
		  SETTING(TEXT, live.record.period) },
		{ 0, "dsos", "NAMES", "only these binaries",
		  SETTING(COMMA_LIST, profile.selection.dsos) },
		{ 0, "symbols", "NAMES", "only these functions",
		  SETTING(COMMA_LIST, profile.selection.symbols) },
		{ 0, "comms", "NAMES", "only these commands",
		  SETTING(COMMA_LIST, profile.selection.comms) },
		{ 0, "cgroups", "NAMES", "only these cgroups, and those below them",
		  SETTING(COMMA_LIST, profile.selection.cgroups) },
		{ 0 },
	},
};

static const struct option_group view_option_group = {
	"View",
	(const struct option_spec[]){
		{ 'd', "delay", "SECONDS",
		  "the time between updates (default: 2, or more if they are costly)",
		  SETTING(TEXT, delay) },
		{ 0, "no-owners", NULL,
		  "count an access under the type that the sampled function knows",
		  SETTING(FLAG, profile.selection.ignores_owners) },
		{ 0, "percent-limit", "P", "leave out rows under P percent",
		  SETTING(PERCENT, percent_limit) },
		{ 0 },
	},
};

static struct error *read_delay(const char *text, int64_t *milliseconds)
{
	char *end = NULL;
	double seconds = text ? strtod(text, &end) : DEFAULT_DELAY;
	if ((end && *end) || !(seconds >= MIN_DELAY && seconds <= MAX_DELAY))
		return error_create("-d takes seconds from %g to %g, not '%s'", MIN_DELAY,
				    MAX_DELAY, text);
	*milliseconds = (int64_t)(seconds * 1000);
	return NULL;
}

static struct error *print_table(const struct viewer_start *start, const struct profile *profile)
{
	struct table table;
	TRY(table_init(&table, profile, &start->keys, start->is_hierarchy));
	report_print_text(
		&(struct report){ .profile = profile, .table = &table, .view = start->view },
		stdout, start->has_color);
	table_deinit(&table);
	putchar('\n');
	return output_flush_standard();
}

static struct error *print_at_intervals(const struct viewer_start *start)
{
	struct live_profile *live = start->live;
	while (!live->is_complete) {
		usleep((useconds_t)MIN(live->delay, LIVE_POLL_MILLISECONDS) * 1000);
		struct profile *profile = NULL;
		if (live_profile_poll(live))
			TRY(live_profile_update(live, &profile));
		if (profile)
			TRY(print_table(start, profile));
	}
	TRY(live_profile_check_end(live));
	return live->latest ? NULL
			    : error_create("the target ended with no samples to show. Run it for "
					   "longer, with a higher -F, or with fewer filters");
}

static struct error *watch(const struct top_settings *settings, struct viewer_start start,
			   bool browses)
{
	CLEANUP(live_profile_deinit) struct live_profile live;
	TRY(live_profile_init(&live, &settings->profile, &settings->live));
	start.live = &live;
	return browses ? viewer_run(&start) : print_at_intervals(&start);
}

/* The command's output would garble the screen, so it is shown afterwards. */
static struct error *browse_command(struct top_settings *settings, struct viewer_start start)
{
	FILE *output = settings->live.command_output = tmpfile();
	if (!output)
		return error_create("cannot keep the command's output in %s: %s. Use --stdio",
				    P_tmpdir, strerror(errno));
	struct error *error = watch(settings, start, true);
	rewind(output);
	char bytes[BUFSIZ];
	for (size_t size = sizeof(bytes); size == sizeof(bytes);) {
		size = fread(bytes, 1, sizeof(bytes), output);
		fwrite(bytes, 1, size, stdout);
	}
	fclose(output);
	return error;
}

static int run(void *parsed, struct word_list command)
{
	struct top_settings *settings = parsed;
	struct record_settings *record = &settings->live.record;
	if (record->frequency && record->period)
		return command_misuse(&top_command,
				      "-F and -c both set the rate; give one of them");
	const char *misuse = caller_options_misuse(record);
	if (misuse)
		return command_misuse(&top_command, "%s", misuse);
	struct viewer_start start = {
		.is_hierarchy = settings->table.is_hierarchy,
		.view = { .shows_samples = settings->table.shows_samples,
			  .percent_limit = settings->percent_limit.value },
		.source = settings->source,
		.has_color = output_wants_color(&settings->output),
	};
	struct error *error = read_delay(settings->delay, &settings->live.delay)
				      ?: table_settings_keys(&settings->table, &start.keys);
	if (error)
		return command_refuse(&top_command, error);
	record->all_cpus |= !command.count && !record->pids && !record->cpus;
	settings->live.command = command;
	settings->live.may_slow_down = !settings->delay;

	bool browses = output_wants_viewer(&settings->output);
	key_list_prefer_own_lines(&start.keys);
	key_list_prepare(&start.keys, &settings->profile);
	settings->profile.skips_analysis &= !browses;
	record->has_no_callers |=
		settings->profile.skips_analysis || settings->profile.selection.ignores_owners;
	record->all_cgroups =
		key_list_has(&start.keys, KEY_CGROUP) || settings->profile.selection.cgroups;
	struct progress progress;
	if (browses)
		settings->profile.recording.history = HISTORY_OF_COST;
	else
		progress_init(&progress, &settings->profile.analysis);
	return command_finish(browses && command.count ? browse_command(settings, start)
						       : watch(settings, start, browses));
}

const struct command top_command = {
	.name = "top",
	.summary = "show the hot types and members of what runs now",
	.usage = "[OPTION]... [-p PID | -a] [[--] COMMAND [ARGUMENT]...]",
	.description = "Opens the viewer on live samples, of which older ones fade; f freezes it.\n"
		       "With no terminal, it prints a table at intervals.",
	.examples = "sudo dtprof top\n"
		    "dtprof top -p 4242\n"
		    "dtprof top --stdio -d 10 -s type,typeoff -- ./server",
	.options =
		(const struct option_binding[]){
			{ &sampling_option_group, 0 },
			{ &caller_option_group, offsetof(struct top_settings, live.record) },
			{ &table_option_group, offsetof(struct top_settings, table) },
			{ &view_option_group, 0 },
			{ &analysis_option_group, offsetof(struct top_settings, profile.analysis) },
			{ &source_option_group, offsetof(struct top_settings, source) },
			{ &text_option_group, offsetof(struct top_settings, output) },
			{ &viewer_option_group, offsetof(struct top_settings, output) },
			{ 0 },
		},
	.settings_size = sizeof(struct top_settings),
	.stops_at_argument = true,
	.run = run,
};
