#include "cli/patch_options.h"
#include "cli/profile_settings.h"
#include "render/json.h"
#include "render/layout/view.h"
#include "render/summary.h"

/* The ranking of a large program ends in hundreds of types with a few samples each. */
#define DEFAULT_RANKING_LIMIT 0.1

struct layout_settings {
	struct profile_settings profile;
	struct layout_options layout;
	struct output_settings output;
	struct percent limit;
	struct patch_settings patch;
};

static struct error *show(struct profile *profile, const struct layout_settings *settings)
{
	enum output_format format = settings->output.format;
	bool is_data = format == FORMAT_JSON || format == FORMAT_CSV;
	struct layout_options options = settings->layout;
	options.wants_hints = format != FORMAT_CSV && !settings->patch.is_wanted;
	options.percent_limit =
		settings->limit.is_set || is_data ? settings->limit.value : DEFAULT_RANKING_LIMIT;
	CLEANUP(layout_deinit) struct layout layout;
	TRY(layout_init(&layout, profile, &options));
	if (is_data || options.type)
		summary_warn(profile);
	if (settings->patch.is_wanted)
		return patch_settings_print(&settings->patch, &layout, &options);
	struct output output;
	output_open(&output, &settings->output);
	if (format == FORMAT_CSV)
		layout_view_print_csv(&layout, output.stream);
	else if (format == FORMAT_JSON)
		json_print(layout_view_json(&layout), output.stream);
	else if (options.type)
		layout_view_print_proposals(&layout, output.stream, output.has_color);
	else
		layout_view_print_ranking(&layout, output.stream, output.has_color);
	return output_close(&output);
}

static int run(void *filled, struct word_list arguments)
{
	struct layout_settings *settings = filled;
	/* So that `dtprof layout struct conn` needs no quotes. */
	AUTO_TEXT name = { 0 };
	for (size_t i = 0; i < arguments.count; i++)
		text_append_format(&name, "%s%s", i ? " " : "", arguments.items[i]);
	settings->layout.type = name.length ? text_string(&name) : NULL;
	const char *misuse = patch_settings_misuse(&settings->patch, &settings->output);
	if (misuse || (settings->patch.is_wanted && !name.length))
		return command_misuse(&layout_command, "%s",
				      misuse ?: "--patch needs a TYPE; `dtprof layout` ranks them");
	settings->profile.options.recording.wants_replay = true;
	AUTO_PROFILE *profile = NULL;
	return profile_settings_load(&settings->profile, &layout_command, &profile)
		       ?: command_finish(show(profile, settings));
}

static const struct option_group layout_option_group = {
	"Advice",
	(const struct option_spec[]){
		{ 0, "keep", "MEMBERS", "leave these members in place, and move nothing past them",
		  STORE(COMMA_LIST, struct layout_settings, layout.kept) },
		{ 0, "percent-limit", "P",
		  "rank only types with at least P% of the samples (default in text: 0.1)",
		  STORE(PERCENT, struct layout_settings, limit) },
		{ 0 },
	},
};

const struct command layout_command = {
	.name = "layout",
	.summary = "propose a better order for a struct's members",
	.usage = "[OPTION...] [TYPE]",
	.description =
		"Proposes an order for TYPE in which members that are used together share a\n"
		"cache line, contended members are parted and holes are filled, with the evidence\n"
		"for each move. With no TYPE, ranks the sampled structs by what they can gain.",
	.examples = "dtprof layout\n"
		    "dtprof layout struct conn\n"
		    "dtprof layout --patch struct conn | patch -p1\n"
		    "dtprof layout --keep magic,version conn",
	.options =
		(const struct option_binding[]){
			{ &layout_option_group, 0 },
			{ &patch_option_group, offsetof(struct layout_settings, patch) },
			BIND_PROFILE_OPTIONS(struct layout_settings, profile),
			{ &text_option_group, offsetof(struct layout_settings, output) },
			{ &csv_option_group, offsetof(struct layout_settings, output) },
			{ &json_option_group, offsetof(struct layout_settings, output) },
			{ 0 },
		},
	.settings_size = sizeof(struct layout_settings),
	.run = run,
};
