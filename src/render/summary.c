#include "render/summary.h"

#include <string.h>

#include "render/figures.h"
#include "render/format.h"

/* A report starts with the problems that matter; a whole system's small ones come last. */
enum { MAX_LEADING_PROBLEMS = 5, LEADING_PROBLEM_PERCENT = 1 };
/* With this share, general code is among a report's first few rows. */
enum { GENERAL_CODE_PERCENT = 10 };
/* Exact counts find a few accesses in every program's start-up code, which has no types. */
static const double least_named_percent = 0.01;

static void append_samples(const struct profile *profile, size_t event, struct text *line)
{
	const struct profile_event *described = &profile->events.items[event];
	uint64_t samples = profile->total[event].samples;
	text_append_format(line, "%s ", format_number(samples).text);
	if (described->recorded->is_simulated)
		text_append(line, "simulated ");
	else if (strcmp(described->name, UNNAMED_EVENT) != 0)
		text_append_format(line, "sample%s of ", format_plural(samples));
	text_append_printable(line, described->name);
}

static double share_of(const struct profile *profile, const struct counts *counts, size_t event)
{
	return counts_percent(&counts[event], &profile->total[event]);
}

static void append_percent(struct text *line, double percent)
{
	text_append_format(line, "%.*f%%", percent < 1 ? 2 : 1, percent);
}

void summary_describe_event(const struct profile *profile, size_t event, struct text *line)
{
	const struct profile_event *described = &profile->events.items[event];
	append_samples(profile, event, line);
	if (profile->options.recording.times)
		text_append_format(line, " in --time %s", profile->options.recording.times);
	if (profile->total[event].samples != described->recorded->samples)
		text_append_format(line, " (filtered from %s)",
				   format_number(described->recorded->samples).text);
	if (described->is_weighted)
		text_append_format(line, ", weighted by latency (%s in all)",
				   format_number(profile->total[event].weight).text);
	if (!profile->options.skips_analysis)
		text_append_format(line, ", %.1f%% with a type",
				   share_of(profile, profile->reasons[REASON_NONE], event));
}

void summary_describe_share(const struct profile *profile, const struct counts *counts,
			    size_t event, struct text *line)
{
	append_percent(line, share_of(profile, counts, event));
	text_append(line,
		    profile->events.items[event].is_weighted ? " of the latency of " : " of ");
	append_samples(profile, event, line);
}

/* The first event that has samples there. */
static size_t event_to_quote(const struct profile *profile, const struct counts *counts)
{
	size_t event = 0;
	while (event + 1 < profile->events.count && !counts[event].samples)
		event++;
	return event;
}

void summary_describe_problem(const struct profile *profile, const struct profile_problem *problem,
			      struct text *line)
{
	size_t event = event_to_quote(profile, problem->counts);
	append_percent(line, share_of(profile, problem->counts, event));
	if (event) {
		text_append(line, " of ");
		text_append_printable(line, profile->events.items[event].name);
	}
	text_append_format(line, " %s: ", reason_name(problem->reason));
	text_append_printable(line, problem->remedy);
}

size_t summary_count_leading_problems(const struct profile *profile)
{
	size_t count = 0;
	while (count < MIN(profile->problems.count, MAX_LEADING_PROBLEMS) &&
	       counts_reach(profile->problems.items[count].counts, profile->total,
			    profile->events.count, LEADING_PROBLEM_PERCENT))
		count++;
	return count;
}

static void print_problem(const struct profile *profile, size_t number, FILE *stream,
			  bool has_color)
{
	AUTO_TEXT line = { 0 };
	summary_describe_problem(profile, &profile->problems.items[number], &line);
	style_print_line(stream, has_color, STYLE_NOTICE, text_string(&line));
}

bool summary_describe_loss(const struct profile *profile, struct text *line)
{
	uint64_t lost = profile->recording->lost_samples;
	if (!lost)
		return false;
	double taken = (double)lost;
	vector_for_each(event, &profile->recording->events)
		taken += (double)event->samples;
	text_append_format(line, "%s sample%s (", format_number(lost).text, format_plural(lost));
	append_percent(line, 100 * (double)lost / taken);
	text_append(line, ") lost while recording; a lower rate, or a larger buffer (perf's -m), "
			  "loses fewer");
	return true;
}

bool summary_describe_btf(const struct profile *profile, struct text *line)
{
	for (size_t i = 0; i < profile->recording->binaries.count; i++) {
		const struct profile_binary *binary = &profile->binaries[i];
		if (!binary->analysis || !analysis_has_only_btf(binary->analysis))
			continue;
		text_append_printable(line, binary->identity->kind == BINARY_KERNEL
						    ? "The kernel"
						    : binary->identity->name);
		text_append(line, "'s types are from BTF; a debug package would add source lines "
				  "and local variables");
		return true;
	}
	return false;
}

/* Whether the site touches what a caller passed, and knows it only as a lock, or as bytes. */
static bool is_general_code(const struct profile_site *site)
{
	if (!site->access || site->access->argument.relation == RELATION_NONE)
		return false;
	if (site->type)
		return site->type->is_lock;
	/* The callers in a program with no debug information know no more than their callees. */
	const struct binary_identity *identity = site->binary->identity;
	return site->reason == REASON_UNKNOWN_TYPE ||
	       (site->reason == REASON_NO_DEBUGINFO && strstr(identity->name, ".so"));
}

bool summary_describe_missing_callers(const struct profile *profile, struct text *line)
{
	vector_for_each(event, &profile->events)
		if (event->recorded->has_callers || event->recorded->is_simulated)
			return false;
	double percent = 0;
	vector_for_each(site, &profile->sites)
		if (is_general_code(*site))
			percent += share_of(profile, (*site)->counts, 0);
	if (percent < (double)GENERAL_CODE_PERCENT || profile->options.selection.ignores_owners)
		return false;
	append_percent(line, percent);
	text_append(line, " is in general code; `dtprof record` or `perf record --call-graph "
			  "dwarf,1024` shows whose data it is");
	return true;
}

void summary_print_head(const struct profile *profile, FILE *stream, bool has_color)
{
	AUTO_TEXT line = { 0 };
	for (size_t event = 0; event < profile->events.count; event++) {
		summary_describe_event(profile, event, &line);
		style_print_line(stream, has_color, STYLE_PLAIN, text_string(&line));
		text_truncate(&line, 0);
	}
	if (summary_describe_btf(profile, &line))
		style_print_line(stream, has_color, STYLE_PLAIN, text_string(&line));
	text_truncate(&line, 0);
	if (summary_describe_missing_callers(profile, &line))
		style_print_line(stream, has_color, STYLE_PLAIN, text_string(&line));
	text_truncate(&line, 0);
	if (summary_describe_loss(profile, &line))
		style_print_line(stream, has_color, STYLE_NOTICE, text_string(&line));
	for (size_t i = 0; i < summary_count_leading_problems(profile); i++)
		print_problem(profile, i, stream, has_color);
	fputc('\n', stream);
}

void summary_print_foot(const struct profile *profile, FILE *stream, bool has_color)
{
	size_t first = summary_count_leading_problems(profile), unnamed = 0;
	if (first < profile->problems.count)
		fputc('\n', stream);
	for (size_t i = first; i < profile->problems.count; i++) {
		if (counts_reach(profile->problems.items[i].counts, profile->total,
				 profile->events.count, least_named_percent))
			print_problem(profile, i, stream, has_color);
		else
			unnamed++;
	}
	if (unnamed)
		fprintf(stream,
			"Not shown: %zu problem%s with files, under %g%% each. "
			"`dtprof report --json` lists them.\n",
			unnamed, format_plural(unnamed), least_named_percent);
}

void summary_warn_with_prefix(const struct profile *profile, const char *prefix)
{
	AUTO_TEXT line = { 0 };
	if (summary_describe_loss(profile, &line))
		print_warning("%s%s", prefix, text_string(&line));
	for (size_t i = 0; i < summary_count_leading_problems(profile); i++) {
		text_truncate(&line, 0);
		summary_describe_problem(profile, &profile->problems.items[i], &line);
		print_warning("%s%s", prefix, text_string(&line));
	}
}

void summary_warn(const struct profile *profile)
{
	summary_warn_with_prefix(profile, "");
}

static int compare_reasons(const void *left, const void *right, void *context)
{
	const struct profile *profile = context;
	enum reason a = *(const enum reason *)left, b = *(const enum reason *)right;
	return counts_compare(profile->reasons[a], profile->reasons[b], profile->events.count, 0)
		       ?: COMPARE(a, b);
}

size_t summary_list_reasons(const struct profile *profile, enum reason reasons[REASON_COUNT])
{
	size_t count = 0;
	for (enum reason reason = REASON_NONE + 1; reason < REASON_COUNT; reason++)
		if (!counts_are_empty(profile->reasons[reason], profile->events.count))
			reasons[count++] = reason;
	qsort_r(reasons, count, sizeof(*reasons), compare_reasons, (void *)profile);
	return count;
}

void summary_build_reasons(struct sheet *sheet, const struct profile *profile,
			   const struct view_options *options)
{
	struct view_options with_samples = *options;
	with_samples.shows_samples = true;
	struct figures figures;
	figures_init(&figures, sheet, profile, profile->total, &with_samples, false);
	sheet->title = "Samples with no type";
	size_t name = sheet_add_column(sheet, "Reason", true);
	size_t meaning = sheet_add_column(sheet, "", true);

	enum reason reasons[REASON_COUNT];
	size_t count = summary_list_reasons(profile, reasons);
	for (size_t i = 0; i < count; i++) {
		sheet_add_row(sheet, ROW_ENTRY, 0)->identity = reasons[i];
		figures_set(&figures, profile->reasons[reasons[i]]);
		sheet_set(sheet, name, reason_name(reasons[i]));
		sheet_set(sheet, meaning, reason_meaning(reasons[i]));
	}
}
