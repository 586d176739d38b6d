#include "advice/diff/comparison.h"

#include <string.h>

#include "advice/diff/verdict.h"
#include "base/file_stamp.h"
#include "base/map.h"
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

/* Runs that are few or far apart would let any growth pass as noise. */
static void warn_of_wide_margins(const struct diff *diff, double limit)
{
	const struct diff_entry *judged =
		diff->is_of_named_type && diff->types.count ? diff->types.items[0] : &diff->total;
	for (size_t event = 0; event < diff->events.count; event++) {
		struct change change = diff_change(diff, judged, event);
		if (change.is_noise && change.growth > limit && change.amounts[SIDE_OLD] > 0)
			print_warning("%s: %s grew by %.2f%%, but the spread of these runs could "
				      "hide up to %.1f%%; record more runs",
				      judged->label, diff->events.items[event].name, change.growth,
				      change_margin_percent(&change));
	}
}

static struct error *compare(const profile_list sides[SIDE_COUNT],
			     const struct diff_settings *settings)
{
	for (enum diff_side side = SIDE_OLD; side < SIDE_COUNT; side++)
		vector_for_each(profile, &sides[side])
			warn(*profile);
	CLEANUP(diff_deinit) struct diff diff;
	TRY(diff_init(&diff, sides, settings->type));
	TRY(print(&diff, settings));
	if (!settings->growth_limit.is_set)
		return NULL;
	if (diff_has_spread(&diff))
		warn_of_wide_margins(&diff, settings->growth_limit.value);
	return diff_check_growth(&diff, settings->growth_limit.value,
				 settings->percent_limit.is_set ? settings->percent_limit.value
								: default_judged_share);
}

/* Takes OLD NEW, or OLD... vs NEW... */
static bool split_sides(struct word_list words, struct word_list paths[SIDE_COUNT])
{
	size_t old_count = 1, new_start = 1;
	if (words.count != SIDE_COUNT) {
		old_count = 0;
		while (old_count < words.count && strcmp(words.items[old_count], "vs") != 0)
			old_count++;
		new_start = old_count + 1;
	}
	if (!old_count || new_start >= words.count)
		return false;
	paths[SIDE_OLD] = (struct word_list){ words.items, old_count };
	paths[SIDE_NEW] = (struct word_list){ words.items + new_start, words.count - new_start };
	return true;
}

static size_t count_word(struct word_list words, const char *word)
{
	size_t count = 0;
	for (size_t i = 0; i < words.count; i++)
		count += strcmp(words.items[i], word) == 0;
	return count;
}

/* A recording that is named twice would make its side look steadier than it is. */
static struct error *check_distinct(struct word_list paths)
{
	CLEANUP(map_deinit) struct map seen = { 0 };
	for (size_t i = 0; i < paths.count; i++) {
		uint64_t file = file_stamp(paths.items[i]) ?: map_hash_string(paths.items[i]);
		if (map_get(&seen, file))
			return error_create("%s is named twice on one side; name each run once",
					    paths.items[i]);
		map_put(&seen, file, true);
	}
	return NULL;
}

static int load_and_compare(const struct diff_settings *settings,
			    const struct word_list paths[SIDE_COUNT])
{
	/* As in perf, a colon parts the old recordings' ranges from the new ones'. */
	const char *times = settings->profile.options.recording.times;
	const char *colon = times ? strchr(times, ':') : NULL;
	AUTO_FREE char *old_times =
		colon ? memory_format("%.*s", (int)(colon - times), times) : NULL;
	const char *side_times[SIDE_COUNT] = { times, times };
	if (colon) {
		side_times[SIDE_OLD] = *old_times ? old_times : NULL;
		side_times[SIDE_NEW] = colon[1] ? colon + 1 : NULL;
	}

	AUTO_FREE struct profile_settings *runs =
		ALLOCATE(struct profile_settings, paths[SIDE_OLD].count + paths[SIDE_NEW].count);
	struct profile_settings *next = runs;
	profile_list sides[SIDE_COUNT] = { 0 };
	int status = 0;
	for (enum diff_side side = SIDE_OLD; side < SIDE_COUNT; side++)
		for (size_t i = 0; i < paths[side].count && !status; i++, next++) {
			*next = settings_for_side(settings, side, &paths[side].items[i]);
			next->options.recording.times = side_times[side];
			struct profile *profile = NULL;
			status = profile_settings_load(next, &diff_command, &profile);
			vector_push(&sides[side], profile);
		}
	status = status ?: command_finish(compare(sides, settings));
	for (enum diff_side side = SIDE_OLD; side < SIDE_COUNT; side++) {
		vector_for_each(profile, &sides[side])
			profile_destroy(*profile);
		vector_deinit(&sides[side]);
	}
	return status;
}

static int run(void *parsed, struct word_list arguments)
{
	static const char *default_paths[SIDE_COUNT] = { "perf.data.old", "perf.data" };
	if (!arguments.count)
		arguments = (struct word_list){ default_paths, SIDE_COUNT };
	struct word_list paths[SIDE_COUNT];
	if (!split_sides(arguments, paths))
		return command_misuse(
			&diff_command,
			"diff takes two recordings, OLD NEW, or several a side, OLD... vs NEW...");
	if (count_word(arguments, "-") > 1)
		return command_misuse(&diff_command, "only one recording can be standard input");
	struct error *error = check_distinct(paths[SIDE_OLD]) ?: check_distinct(paths[SIDE_NEW]);
	return error ? command_refuse(&diff_command, error) : load_and_compare(parsed, paths);
}

const struct command diff_command = {
	.name = "diff",
	.summary = "compare old and new recordings, member by member",
	.usage = "[OPTION...] [OLD NEW | OLD... vs NEW...]",
	.description =
		"Compares recordings by the names of types and members, so the program may have\n"
		"been rebuilt between them. By default OLD is perf.data.old and NEW is perf.data.\n"
		"With several a side, a change within the spread of the runs is marked as noise.",
	.examples = "dtprof diff before.data after.data\n"
		    "dtprof diff before-*.data vs after-*.data\n"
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
