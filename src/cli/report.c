#include "cli/report.h"

#include <string.h>
#include <sys/stat.h>

#include "base/output_file.h"
#include "profile/sites.h"
#include "render/report/export.h"
#include "render/summary.h"
#include "tui/viewer.h"

/* A whole system has hundreds of types with a sample or two, and each layout takes a screen. */
static const double default_layout_limit = 0.1;

#define SETTING(how, field) STORE(how, struct report_settings, field)

static const struct option_group view_option_group = {
	"View",
	(const struct option_spec[]){
		{ 0, "type", "NAME", "each type's layout with hits per member, or only this type's",
		  SETTING(OPTIONAL_TEXT, type) },
		{ 0, "type-stat", NULL,
		  "how many samples got a type, and why and where others did not",
		  SETTING(FLAG, shows_type_stat) },
		{ 0, "show-total-period", NULL, "add the sum of the periods",
		  SETTING(FLAG, shows_period) },
		{ 0, "percent-limit", "P",
		  "leave out rows and types under P percent (default: 0, but 0.1 for the layouts "
		  "of --type as text or HTML)",
		  SETTING(PERCENT, percent_limit) },
		{ 0, "unfold", NULL, "in a layout, list every member at every depth",
		  SETTING(FLAG, unfolds) },
		{ 0, "hide-cold", NULL, "in a layout, list only the members with hits",
		  SETTING(FLAG, hides_cold) },
		{ 0, "by-heat", NULL, "in a layout, list the hottest member first",
		  SETTING(FLAG, sorts_by_heat) },
		{ 0, "library-frames", NULL,
		  "show a site at its innermost line, even in a library's header",
		  SETTING(FLAG, shows_library) },
		{ 0 },
	},
};

static const struct option_group export_option_group = {
	"Output",
	(const struct option_spec[]){
		{ 0, "html", "FILE", "write one page, with a heat map of each type",
		  SETTING(TEXT, html) },
		{ 0, "pprof", "FILE", "write a pprof profile of type, member and function",
		  SETTING(TEXT, pprof) },
		{ 0 },
	},
};

static bool exports(const struct report_settings *settings)
{
	return settings->html || settings->pprof;
}

static bool shapes_layouts(const struct report_settings *settings)
{
	return settings->unfolds || settings->sorts_by_heat || settings->hides_cold;
}

static bool is_earlier_export(const char *path)
{
	FILE *file = fopen(path, "re");
	if (!file)
		return false;
	char start[EXPORT_START_SIZE + 1] = { 0 };
	bool has_start = fread(start, EXPORT_START_SIZE, 1, file);
	fclose(file);
	return has_start && (export_starts_html(start) || export_starts_pprof(start));
}

/* `--html FILE` is easily typed for `-i FILE --html`. */
static struct error *check_target(const char *path)
{
	struct stat target;
	if (!path || strcmp(path, "-") == 0 || stat(path, &target) != 0 ||
	    !S_ISREG(target.st_mode) || !target.st_size || is_earlier_export(path))
		return NULL;
	return error_create("%s is not an earlier export; remove it, or name another file to write",
			    path);
}

static struct error *check_settings(const struct report_settings *settings)
{
	bool wants_table = settings->table.keys || settings->table.is_hierarchy;
	enum output_format format = settings->output.format;
	if (wants_table && (settings->type || shapes_layouts(settings)))
		return error_create("-s and -H make a table, and --type the layouts; choose one");
	if (exports(settings) && (wants_table || settings->shows_type_stat))
		return error_create(
			"--html and --pprof write types, so they take no -s, -H or --type-stat");
	if (exports(settings) && (format == FORMAT_JSON || format == FORMAT_CSV))
		return error_create("--html and --pprof take the place of --json and --csv");
	if (settings->shows_type_stat && format == FORMAT_CSV)
		return error_create("--type-stat has no CSV form; use --json");
	return check_target(settings->html) ?: check_target(settings->pprof);
}

static struct error *write_export(const struct report *report, const char *path,
				  void (*export)(const struct report *report, FILE *stream))
{
	struct output_file file;
	TRY(output_file_open(&file, path));
	export(report, file.stream);
	return output_file_commit(&file);
}

static void limit_layouts(struct report *report, const struct report_settings *settings)
{
	if (report->types && !report->is_of_named_type && !settings->percent_limit.is_set)
		report->view.percent_limit = default_layout_limit;
}

static struct error *write_exports(struct report *report, const struct report_settings *settings)
{
	summary_warn(report->profile);
	if (settings->pprof)
		TRY(write_export(report, settings->pprof, export_pprof));
	if (!settings->html)
		return NULL;
	limit_layouts(report, settings);
	CLEANUP(vector_deinit) site_list sites = { 0 };
	vector_for_each(type, report->types)
		if (report_shows_type(report, *type))
			vector_for_each(site, &(*type)->sites)
				vector_push(&sites, *site);
	TRY(sites_require_lines(report->profile, sites.items, sites.count));
	return write_export(report, settings->html, export_html);
}

static struct error *find_types(struct profile *profile, const char *name, type_list *types)
{
	struct error *error = names_find_types(profile, name, types);
	if (error)
		summary_warn(profile);
	return error;
}

static bool opens_viewer(const struct report_settings *settings)
{
	return !exports(settings) && !settings->shows_type_stat &&
	       output_wants_viewer(&settings->output);
}

static struct error *browse(const struct report *report, struct profile *profile,
			    const struct report_settings *settings, const struct key_list *keys)
{
	CLEANUP(vector_deinit) type_list types = { 0 };
	if (report->is_of_named_type)
		TRY(find_types(profile, settings->type, &types));
	return viewer_run(&(struct viewer_start){
		.profile = report->profile,
		.keys = *keys,
		.is_hierarchy = settings->table.is_hierarchy,
		.types = report->is_of_named_type ? &types : NULL,
		.view = report->view,
		.source = settings->source,
		.has_color = output_wants_color(&settings->output),
	});
}

static struct error *show(struct report *report, struct report_settings *settings)
{
	progress_clear(&settings->profile.progress);
	if (report->types && exports(settings))
		return write_exports(report, settings);
	struct output output;
	output_open(&output, &settings->output);
	if (settings->output.format == FORMAT_JSON) {
		summary_warn(report->profile);
		report_print_json(report, output.stream);
	} else if (settings->output.format == FORMAT_CSV) {
		summary_warn(report->profile);
		report_print_csv(report, output.stream);
	} else {
		limit_layouts(report, settings);
		report_print_text(report, output.stream, output.has_color);
	}
	return output_close(&output);
}

static struct error *show_types(struct report *report, struct profile *profile,
				struct report_settings *settings)
{
	CLEANUP(vector_deinit) type_list types = { 0 };
	TRY(find_types(profile, settings->type, &types));
	report->types = &types;
	struct error *error = show(report, settings);
	report->types = NULL;
	return error;
}

static struct error *show_table(struct report *report, struct report_settings *settings,
				const struct key_list *keys)
{
	struct table table;
	TRY(table_init(&table, report->profile, keys, settings->table.is_hierarchy));
	report->table = &table;
	struct error *error = show(report, settings);
	report->table = NULL;
	table_deinit(&table);
	return error;
}

int report_run(struct report_settings *settings, const struct command *command)
{
	struct key_list keys;
	struct error *error =
		check_settings(settings) ?: table_settings_keys(&settings->table, &keys);
	if (error)
		return command_refuse(command, error);
	bool browses = opens_viewer(settings);
	if (!settings->shows_library && settings->output.format != FORMAT_JSON &&
	    settings->output.format != FORMAT_CSV)
		key_list_prefer_own_lines(&keys);
	key_list_prepare(&keys, &settings->profile.options);
	settings->profile.options.skips_analysis &= !settings->shows_type_stat && !browses;
	settings->profile.options.recording.wants_branches = browses;
	if (browses || settings->html)
		settings->profile.options.recording.history =
			settings->profile.options.selection.weighting == WEIGHT_AUTO
				? HISTORY_OF_COST
				: HISTORY_OF_PERIOD;
	settings->profile.options.needs_only_sites = !browses;

	AUTO_PROFILE *profile = NULL;
	int status = profile_settings_load(&settings->profile, command, &profile);
	if (status)
		return status;
	struct report report = {
		.profile = profile,
		.is_of_named_type = settings->type && *settings->type,
		.shows_type_stat = settings->shows_type_stat,
		.view = { .hides_percent = settings->hides_percent,
			  .percent_is_global = settings->percent_is_global,
			  .shows_samples = settings->table.shows_samples,
			  .shows_period = settings->shows_period,
			  .percent_limit = settings->percent_limit.value,
			  .fold = settings->unfolds ? FOLD_OPEN : FOLD_NONE,
			  .sorts_by_heat = settings->sorts_by_heat,
			  .shows_library = settings->shows_library,
			  .hides_cold = settings->hides_cold },
	};
	if (browses)
		return command_finish(browse(&report, profile, settings, &keys));
	if (settings->type || shapes_layouts(settings) || exports(settings))
		return command_finish(show_types(&report, profile, settings));
	if (settings->shows_type_stat && !settings->table.keys && !settings->table.is_hierarchy &&
	    settings->output.format != FORMAT_JSON)
		return command_finish(show(&report, settings));
	return command_finish(show_table(&report, settings, &keys));
}

static int run(void *parsed, struct word_list arguments)
{
	struct report_settings *settings = parsed;
	/* `--type NAME`, and `--type struct NAME` with no quotes. */
	AUTO_TEXT name = { 0 };
	if (arguments.count && !(settings->type && !*settings->type))
		return command_misuse(&report_command,
				      "what is '%s'? A recording follows -i, and a type --type",
				      arguments.items[0]);
	for (size_t i = 0; i < arguments.count; i++)
		text_append_format(&name, "%s%s", i ? " " : "", arguments.items[i]);
	if (arguments.count)
		settings->type = text_string(&name);
	return report_run(settings, &report_command);
}

const struct command report_command = {
	.name = "report",
	.summary = "show the hot types and members of a recording",
	.usage = "--type[=NAME] [OPTION...]\n[-s KEYS] [-H] [OPTION...]",
	.description =
		"Shows which types and members a recording's samples touch: as each type's "
		"layout,\n"
		"or as a table. Every sample is counted once, under a type or under a reason.",
	.examples = "dtprof report --type\n"
		    "dtprof report --type task_struct -k vmlinux\n"
		    "dtprof report -s type,typeoff,sym -H --percent-limit 1\n"
		    "dtprof report --html types.html",
	.options =
		(const struct option_binding[]){
			{ &table_option_group, offsetof(struct report_settings, table) },
			{ &view_option_group, 0 },
			BIND_PROFILE_OPTIONS(struct report_settings, profile),
			{ &source_option_group, offsetof(struct report_settings, source) },
			{ &text_option_group, offsetof(struct report_settings, output) },
			{ &viewer_option_group, offsetof(struct report_settings, output) },
			{ &json_option_group, offsetof(struct report_settings, output) },
			{ &csv_option_group, offsetof(struct report_settings, output) },
			{ &export_option_group, 0 },
			{ 0 },
		},
	.settings_size = sizeof(struct report_settings),
	.run = run,
};
