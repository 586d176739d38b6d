#include "advice/diff/comparison.h"

#include <string.h>

#include "advice/diff/verdict.h"
#include "base/memory.h"
#include "cli/profile_settings.h"
#include "render/diff/report.h"
#include "render/summary.h"

static const double default_text_limit = 0.1;
/* In a type with a handful of misses, one more is a large growth, and no reason to fail a build. */
static const double default_judged_share = 1;

struct diff_settings {
	struct profile_settings profile;
	struct output_settings output;
	const char *type;
	struct percent percent_limit, growth_limit;
	const char *old_vmlinux, *old_kallsyms, *old_symfs, *old_binary;
};

#define SETTING(how, field) STORE(how, struct diff_settings, field)

static const struct option_group comparison_option_group = {
	"Comparison",
	(const struct option_spec[]){
		{ 0, "type", "NAME", "only this type", SETTING(TEXT, type) },
		{ 0, "fail-above", "PERCENT",
		  "exit with status 1 if the total or a type has grown by more than this, and by "
		  "more than noise",
		  SETTING(PERCENT, growth_limit) },
		{ 0, "percent-limit", "P",
		  "leave out what has under P percent on both sides (default: 0.1 in text, 1 for "
		  "--fail-above)",
		  SETTING(PERCENT, percent_limit) },
		{ 0 },
	},
};

static const struct option_group old_option_group = {
	"Input",
	(const struct option_spec[]){
		{ 0, "old-binary", "ELF", "in place of --binary, for OLD",
		  SETTING(TEXT, old_binary) },
		{ 0, "old-vmlinux", "FILE", "in place of --vmlinux, for OLD",
		  SETTING(TEXT, old_vmlinux) },
		{ 0, "old-kallsyms", "FILE", "in place of --kallsyms, for OLD",
		  SETTING(TEXT, old_kallsyms) },
		{ 0, "old-symfs", "DIR", "in place of --symfs, for OLD", SETTING(TEXT, old_symfs) },
		{ 0 },
	},
};

static struct profile_settings settings_for_side(const struct diff_settings *settings,
						 enum diff_side side, const char **path)
{
	struct profile_settings result = settings->profile;
	result.inputs = (struct word_list){ path, 1 };
	result.options.selection.weighting = WEIGHT_PERIOD;
	result.options.needs_only_sites = true;
	if (side == SIDE_OLD) {
		struct profile_options *options = &result.options;
		options->analysis.vmlinux = settings->old_vmlinux ?: options->analysis.vmlinux;
		options->analysis.kallsyms = settings->old_kallsyms ?: options->analysis.kallsyms;
		options->analysis.symfs = settings->old_symfs ?: options->analysis.symfs;
		options->recording.list_binary =
			settings->old_binary ?: options->recording.list_binary;
	}
	return result;
}

static struct error *print(struct diff *diff, const struct diff_settings *settings)
{
	double limit = settings->percent_limit.value;
	struct output output;
	output_open(&output, &settings->output);
	if (settings->output.format == FORMAT_JSON)
		diff_print_json(diff, limit, output.stream);
	else if (settings->output.format == FORMAT_CSV)
		diff_print_csv(diff, limit, output.stream);
	else
		diff_print_text(diff,
				settings->percent_limit.is_set || settings->type
					? limit
					: default_text_limit,
				output.stream, output.has_color);
	return output_close(&output);
}

static void warn(const struct profile *profile)
{
	AUTO_FREE char *prefix = memory_format("%s: ", profile->options.recording.paths[0]);
	summary_warn_with_prefix(profile, prefix);
}

static struct error *compare(struct profile *old, struct profile *new,
			     const struct diff_settings *settings)
{
	warn(old);
	warn(new);
	CLEANUP(diff_deinit) struct diff diff;
	TRY(diff_init(&diff, old, new, settings->type));
	TRY(print(&diff, settings));
	if (!settings->growth_limit.is_set)
		return NULL;
	return diff_check_growth(&diff, settings->growth_limit.value,
				 settings->percent_limit.is_set ? settings->percent_limit.value
								: default_judged_share);
}

static int run(void *parsed, struct word_list arguments)
{
	const struct diff_settings *settings = parsed;
	const char *paths[SIDE_COUNT] = { "perf.data.old", "perf.data" };
	if (arguments.count && arguments.count != SIDE_COUNT)
		return command_misuse(&diff_command, "diff takes two recordings, OLD and NEW");
	for (size_t i = 0; i < arguments.count; i++)
		paths[i] = arguments.items[i];
	if (strcmp(paths[SIDE_OLD], "-") == 0 && strcmp(paths[SIDE_NEW], "-") == 0)
		return command_misuse(&diff_command, "only one recording can be standard input");

	struct profile_settings old_settings =
		settings_for_side(settings, SIDE_OLD, &paths[SIDE_OLD]);
	struct profile_settings new_settings =
		settings_for_side(settings, SIDE_NEW, &paths[SIDE_NEW]);
	/* As in perf, a colon parts the old recording's ranges from the new one's. */
	const char *times = settings->profile.options.recording.times;
	const char *colon = times ? strchr(times, ':') : NULL;
	AUTO_FREE char *old_times =
		colon ? memory_format("%.*s", (int)(colon - times), times) : NULL;
	if (colon) {
		old_settings.options.recording.times = *old_times ? old_times : NULL;
		new_settings.options.recording.times = colon[1] ? colon + 1 : NULL;
	}
	AUTO_PROFILE *old = NULL;
	AUTO_PROFILE *new = NULL;
	int status = profile_settings_load(&old_settings, &diff_command, &old);
	status = status ?: profile_settings_load(&new_settings, &diff_command, &new);
	return status ?: command_finish(compare(old, new, settings));
}

const struct command diff_command = {
	.name = "diff",
	.summary = "compare two recordings, member by member",
	.usage = "[OPTION...] [OLD NEW]",
	.description =
		"Compares two recordings by the names of types and members, so the program may "
		"have\n"
		"been rebuilt between them. By default OLD is perf.data.old and NEW is perf.data.",
	.examples = "dtprof diff before.data after.data\n"
		    "dtprof diff --event D1mr --fail-above 2 main.data branch.data",
	.options =
		(const struct option_binding[]){
			{ &comparison_option_group, 0 },
			{ &old_option_group, 0 },
			BIND_PROFILE_PART(list_option_group, struct diff_settings, profile,
					  options.recording),
			BIND_PROFILE_PART(selection_option_group, struct diff_settings, profile,
					  options.selection),
			BIND_PROFILE_PART(analysis_option_group, struct diff_settings, profile,
					  options.analysis),
			{ &text_option_group, offsetof(struct diff_settings, output) },
			{ &json_option_group, offsetof(struct diff_settings, output) },
			{ &csv_option_group, offsetof(struct diff_settings, output) },
			{ 0 },
		},
	.settings_size = sizeof(struct diff_settings),
	.run = run,
};
