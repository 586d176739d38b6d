#include "cli/patch_options.h"
#include "cli/profile_settings.h"
#include "render/json.h"
#include "render/sharing/view.h"
#include "render/sharing/words.h"
#include "render/summary.h"

struct sharing_settings {
	struct profile_settings profile;
	struct output_settings output;
	struct percent limit;
	struct patch_settings patch;
};

static struct error *show_patch(struct profile *profile, const struct sharing_settings *settings)
{
	struct layout_options options = { .percent_limit = settings->limit.value };
	CLEANUP(layout_deinit) struct layout layout;
	TRY(layout_init(&layout, profile, &options));
	summary_warn(profile);
	return patch_settings_print(&settings->patch, &layout, &options);
}

static struct error *show(struct profile *profile, const struct sharing_settings *settings)
{
	if (settings->patch.is_wanted)
		return show_patch(profile, settings);
	CLEANUP(sharing_deinit) struct sharing sharing;
	TRY(sharing_init(&sharing, profile));
	enum output_format format = settings->output.format;
	if (format == FORMAT_JSON || format == FORMAT_CSV)
		summary_warn(profile);
	if (format == FORMAT_CSV && sharing_doubt(&sharing))
		print_warning("%s", sharing_doubt(&sharing));
	struct output output;
	output_open(&output, &settings->output);
	if (format == FORMAT_CSV)
		sharing_view_print_csv(&sharing, settings->limit.value, output.stream);
	else if (format == FORMAT_JSON)
		json_print(sharing_view_json(&sharing, settings->limit.value), output.stream);
	else
		sharing_view_print(&sharing, settings->limit.value, output.stream,
				   output.has_color);
	return output_close(&output);
}

static int run(void *filled, struct word_list arguments)
{
	struct sharing_settings *settings = filled;
	if (arguments.count)
		return command_misuse(&sharing_command, "unexpected '%s'; name a recording with -i",
				      arguments.items[0]);
	const char *misuse = patch_settings_misuse(&settings->patch, &settings->output);
	if (misuse)
		return command_misuse(&sharing_command, "%s", misuse);
	settings->profile.options.recording.wants_replay = true;
	AUTO_PROFILE *profile = NULL;
	return profile_settings_load(&settings->profile, &sharing_command, &profile)
		       ?: command_finish(show(profile, settings));
}

static const struct option_group sharing_option_group = {
	"Output",
	(const struct option_spec[]){
		{ 0, "percent-limit", "P", "leave out findings with less than P% of the samples",
		  STORE(PERCENT, struct sharing_settings, limit) },
		{ 0 },
	},
};

const struct command sharing_command = {
	.name = "sharing",
	.summary = "find the members that threads contend for",
	.usage = "[OPTION...]",
	.description =
		"Names the members that threads use at the same time on one cache line, who reads\n"
		"and who writes them, and the remedy. False sharing is different bytes of a line;\n"
		"true sharing is the same bytes. It needs data addresses or sampled registers, as\n"
		"`dtprof record` gives them.",
	.examples = "dtprof record -- ./server && dtprof sharing\n"
		    "dtprof sharing -i perf.data --percent-limit 1 --json",
	.options =
		(const struct option_binding[]){
			BIND_PROFILE_OPTIONS(struct sharing_settings, profile),
			{ &text_option_group, offsetof(struct sharing_settings, output) },
			{ &csv_option_group, offsetof(struct sharing_settings, output) },
			{ &json_option_group, offsetof(struct sharing_settings, output) },
			{ &sharing_option_group, 0 },
			{ &patch_option_group, offsetof(struct sharing_settings, patch) },
			{ 0 },
		},
	.settings_size = sizeof(struct sharing_settings),
	.run = run,
};
