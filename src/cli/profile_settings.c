#include "cli/profile_settings.h"

#include "profile/create.h"

const struct option_group input_option_group = {
	"Input",
	(const struct option_spec[]){
		{ 'i', "input", "FILE",
		  "the recording (default: perf.data); - is standard input; several are merged",
		  .kind = OPTION_REPEATED },
		{ 0 },
	},
};

const struct option_group list_option_group = {
	"Input",
	(const struct option_spec[]){
		{ 0, "binary", "ELF",
		  "the file that a list of addresses is from, or the program of a pprof profile",
		  STORE(TEXT, struct recording_options, list_binary) },
		{ 0, "time", "RANGES",
		  "only the samples from START,STOP in seconds, or from a part such as 60%-100% or "
		  "10%/2",
		  STORE(TEXT, struct recording_options, times) },
		{ 0 },
	},
};

#define STORE_LIST(field) STORE(COMMA_LIST, struct selection, field)

const struct option_group selection_option_group = {
	"Samples",
	(const struct option_spec[]){
		{ 'e', "event", "NAMES", "only these events; the first gives the order",
		  STORE_LIST(events) },
		{ 'd', "dsos", "NAMES", "only these binaries", STORE_LIST(dsos) },
		{ 'S', "symbols", "NAMES", "only these functions", STORE_LIST(symbols) },
		{ 'c', "comms", "NAMES", "only these commands", STORE_LIST(comms) },
		{ 0, "cgroups", "NAMES", "only these cgroups, and those below them",
		  STORE_LIST(cgroups) },
		{ 0, "pid", "LIST", "only these processes", STORE_LIST(pids) },
		{ 0, "tid", "LIST", "only these threads", STORE_LIST(tids) },
		{ 'C', "cpu", "LIST", "only these processors, such as 0-3,8", STORE_LIST(cpus) },
		{ 0, "skid", "auto|none|previous",
		  "move samples to the instruction that ran before: those that are not exact "
		  "(default), none, or all",
		  STORE(CHOICE, struct selection, skid) },
		{ 0, "no-owners", NULL,
		  "count an access under the type that the sampled function knows, not its callers",
		  STORE(FLAG, struct selection, ignores_owners) },
		{ 0 },
	},
};

const struct option_group weight_option_group = {
	"Samples",
	(const struct option_spec[]){
		{ 0, "weight", "auto|period",
		  "shares go by latency where it was recorded (default), or always by period",
		  STORE(CHOICE, struct selection, weighting) },
		{ 0 },
	},
};

/* Those that the user named, else perf.data. */
static struct word_list profile_settings_inputs(const struct profile_settings *settings)
{
	static const char *default_input[] = { "perf.data" };
	return settings->inputs.count ? settings->inputs : (struct word_list){ default_input, 1 };
}

int profile_settings_load(struct profile_settings *settings, const struct command *command,
			  struct profile **profile)
{
	struct profile_options options = settings->options;
	struct error *error = selection_check(&options.selection);
	if (!error && options.recording.times)
		error = time_ranges_check(options.recording.times);
	if (error)
		return command_refuse(command, error);

	options.recording.paths = profile_settings_inputs(settings).items;
	options.recording.path_count = profile_settings_inputs(settings).count;
	if (!options.analysis.progress)
		progress_init(&settings->progress, &options.analysis);
	error = profile_create(&options, profile);
	progress_clear(&settings->progress);
	return command_finish(error);
}
