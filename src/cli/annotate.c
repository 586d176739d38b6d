#include "cli/report.h"
#include "profile/sites.h"
#include "render/code/report.h"
#include "render/summary.h"
#include "tui/viewer.h"

/* pmcannotate's threshold. */
static const double default_function_limit = 0.5;

/* In the order of the options' words. */
enum figure_mode { MODE_BLOCK, MODE_GLOBAL, MODE_RAW };
enum percent_type { LOCAL_PERIOD, GLOBAL_PERIOD, LOCAL_HITS, GLOBAL_HITS };

struct annotate_settings {
	struct report_settings report; /* all that --data-type needs, and what both share */
	struct code_options code;
	const char *symbol;
	enum figure_mode mode;
	enum percent_type percent_type;
	bool restates_default;
};

#define SETTING(how, field) STORE(how, struct annotate_settings, field)

static const struct option_group code_option_group = {
	"View",
	(const struct option_spec[]){
		{ 's', "symbol", "SYMBOL", "the function, as with the argument",
		  SETTING(TEXT, symbol) },
		{ 'm', "mode", "block|global|raw",
		  "percent of the function (default), percent of all samples, or the count",
		  SETTING(CHOICE, mode) },
		{ 0, "percent-type", "local-period|global-period|local-hits|global-hits",
		  "percent of the function or of all, by period or by samples",
		  SETTING(CHOICE, percent_type) },
		{ 0, "percent-limit", "P",
		  "leave out functions under P percent (default: 0.5 in text with no SYMBOL)",
		  SETTING(PERCENT, report.percent_limit) },
		{ 'n', "show-nr-samples", NULL, "add the number of samples",
		  SETTING(FLAG, report.table.shows_samples) },
		{ 0, "show-total-period", NULL, "add the sum of the periods",
		  SETTING(FLAG, report.shows_period) },
		{ 0, "minmax-cycles", NULL, "add each block's least and most cycles",
		  SETTING(FLAG, code.shows_minmax) },
		{ 0, "hide-cold", NULL, "fold the code that is far from any hit",
		  SETTING(FLAG, report.hides_cold) },
		{ 'M', "disassembler-style", "att|intel", "the syntax of x86 code (default: att)",
		  SETTING(CHOICE, code.syntax) },
		{ 0, "code-with-type", NULL, "name the member beside each access (the default)",
		  SETTING(FLAG, restates_default) },
		{ 0, "no-code-with-type", NULL, "leave the members out",
		  SETTING(FLAG, code.hides_types) },
		{ 0, "source", NULL, "show source lines (the default)",
		  SETTING(FLAG, restates_default) },
		{ 0, "no-source", NULL, "show only the disassembly",
		  SETTING(FLAG, code.hides_source) },
		{ 0, "library-frames", NULL, "show each innermost line, even in a library's header",
		  SETTING(FLAG, report.shows_library) },
		{ 0, "data-type", "NAME", "show layouts in place of code, as `report --type` does",
		  SETTING(OPTIONAL_TEXT, report.type) },
		{ 0, "type-stat", NULL, "with --data-type: why and where samples got no type",
		  SETTING(FLAG, report.shows_type_stat) },
		{ 0, "stdio2", NULL, "perf's other name for --stdio",
		  SETTING(CONSTANT, report.output.format), .constant = FORMAT_TEXT },
		{ 0 },
	},
};

static struct view_options view_of(const struct annotate_settings *settings)
{
	bool is_raw = settings->mode == MODE_RAW;
	return (struct view_options){
		.hides_percent = is_raw,
		.shows_samples = is_raw || settings->report.table.shows_samples,
		.shows_period = settings->report.shows_period,
		.percent_is_global = settings->mode == MODE_GLOBAL ||
				     settings->percent_type == GLOBAL_PERIOD ||
				     settings->percent_type == GLOBAL_HITS,
		.shows_library = settings->report.shows_library,
		.percent_limit = settings->report.percent_limit.value,
	};
}

static void apply_limit(struct code_report *report, function_list *functions)
{
	const struct profile *profile = report->annotator->profile;
	size_t kept = 0;
	vector_for_each(function, functions)
		if (counts_reach(function->counts, profile->total, profile->events.count,
				 report->view.percent_limit))
			functions->items[kept++] = *function;
	report->left_out = functions->count - kept;
	functions->count = kept;
}

/* All at once, so that the work is parallel and is over before a pager starts. */
static struct error *require_lines(const struct profile *profile, const function_list *functions)
{
	CLEANUP(vector_deinit) site_list sites = { 0 };
	vector_for_each(function, functions)
		vector_push(&sites, function->site);
	return sites_require_lines(profile, sites.items, sites.count);
}

static struct error *print_in_format(const struct code_report *report, enum output_format format,
				     const struct output *output)
{
	if (format == FORMAT_JSON)
		return code_report_print_json(report, output->stream);
	if (format == FORMAT_CSV)
		return code_report_print_csv(report, output->stream);
	return code_report_print_text(report, output->stream, output->has_color);
}

static struct error *print(struct annotate_settings *settings, const struct profile *profile,
			   function_list *functions)
{
	enum output_format format = settings->report.output.format;
	bool is_text = format != FORMAT_JSON && format != FORMAT_CSV;
	CLEANUP(annotator_deinit) struct annotator annotator;
	annotator_init(&annotator, profile, &settings->report.source);
	struct code_report report = { .annotator = &annotator,
				      .functions = functions,
				      .view = view_of(settings),
				      .code = settings->code };
	if (is_text && !settings->symbol && !settings->report.percent_limit.is_set)
		report.view.percent_limit = default_function_limit;
	apply_limit(&report, functions);
	TRY(require_lines(profile, functions));
	progress_clear(&settings->report.profile.progress);
	if (!is_text)
		summary_warn(profile);

	struct output output;
	output_open(&output, &settings->report.output);
	struct error *error = print_in_format(&report, format, &output);
	struct error *write_error = output_close(&output);
	if (error && write_error)
		error_destroy(write_error);
	return error ?: write_error;
}

/* A function that was asked for may have samples only as an owner, and it needs a row too. */
static struct key_list keys_of(const struct annotate_settings *settings,
			       const struct profile *profile)
{
	vector_for_each(site, &profile->sites)
		if (settings->symbol && (*site)->call_count)
			return (struct key_list){ { KEY_CALLER, KEY_SYM, KEY_DSO }, 3 };
	return (struct key_list){ { KEY_SYM, KEY_DSO }, 2 };
}

static struct error *show(struct annotate_settings *settings, struct profile *profile)
{
	CLEANUP(vector_deinit) function_list functions = { 0 };
	struct error *error = functions_find(profile, settings->symbol, &functions);
	if (error) {
		summary_warn(profile);
		return error;
	}
	if (!output_wants_viewer(&settings->report.output))
		return print(settings, profile, &functions);
	return viewer_run(&(struct viewer_start){
		.profile = profile,
		.keys = keys_of(settings, profile),
		.functions = settings->symbol ? &functions : NULL,
		.view = view_of(settings),
		.code = settings->code,
		.source = settings->report.source,
		.has_color = output_wants_color(&settings->report.output),
	});
}

static int show_types(struct annotate_settings *settings)
{
	struct report_settings *report = &settings->report;
	struct view_options view = view_of(settings);
	report->type = report->type ?: "";
	report->table.shows_samples = view.shows_samples;
	report->hides_percent = view.hides_percent;
	report->percent_is_global = view.percent_is_global;
	if (settings->symbol)
		report->profile.options.selection.symbols = settings->symbol;
	int status = report_run(report, &annotate_command);
	if (status == EXIT_NO_RESULT && settings->symbol && !*report->type)
		print_notice("'%s' was taken for a function; a type is given as --data-type=NAME",
			     settings->symbol);
	return status;
}

static int run(void *parsed, struct word_list arguments)
{
	struct annotate_settings *settings = parsed;
	if (arguments.count + (settings->symbol != NULL) > 1)
		return command_misuse(&annotate_command,
				      "give one function; a recording follows -i");
	if (arguments.count)
		settings->symbol = arguments.items[0];
	if (settings->report.type || settings->report.shows_type_stat)
		return show_types(settings);

	settings->code.hides_cold = settings->report.hides_cold;
	settings->code.shares_by_samples =
		settings->percent_type == LOCAL_HITS || settings->percent_type == GLOBAL_HITS;
	settings->report.profile.options.recording.wants_branches = true;
	AUTO_PROFILE *profile = NULL;
	return profile_settings_load(&settings->report.profile, &annotate_command, &profile)
		       ?: command_finish(show(settings, profile));
}

const struct command annotate_command = {
	.name = "annotate",
	.summary = "show source and disassembly, with hits and members",
	.usage = "[OPTION...] [SYMBOL]\n--data-type[=NAME] [OPTION...] [SYMBOL]",
	.description = "Shows a function's source and disassembly, the hits on each instruction\n"
		       "and the member that it touches; with no SYMBOL, the hot functions.\n"
		       "A recording with branch stacks (perf record -b) adds IPC and cycles.",
	.examples = "dtprof annotate\n"
		    "dtprof annotate --stdio --hide-cold -m global parse_request\n"
		    "dtprof annotate -k vmlinux --prefix ~/linux --prefix-strip 2 schedule\n"
		    "dtprof annotate --data-type=task_struct",
	.options =
		(const struct option_binding[]){
			{ &code_option_group, 0 },
			{ &source_option_group, offsetof(struct annotate_settings, report.source) },
			BIND_PROFILE_OPTIONS(struct annotate_settings, report.profile),
			{ &text_option_group, offsetof(struct annotate_settings, report.output) },
			{ &viewer_option_group, offsetof(struct annotate_settings, report.output) },
			{ &json_option_group, offsetof(struct annotate_settings, report.output) },
			{ &csv_option_group, offsetof(struct annotate_settings, report.output) },
			{ 0 },
		},
	.settings_size = sizeof(struct annotate_settings),
	.run = run,
};
