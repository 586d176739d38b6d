#include "render/code/report.h"

#include "render/summary.h"

static struct error *annotate(const struct code_report *report, size_t number,
			      struct annotation *annotation)
{
	const struct profile_site *site = report->functions->items[number].site;
	return annotation_init(annotation, report->annotator, site->binary, site->function->start);
}

struct error *code_report_print_text(const struct code_report *report, FILE *stream, bool has_color)
{
	summary_print_head(report->annotator->profile, stream, has_color);
	for (size_t i = 0; i < report->functions->count && !ferror(stream); i++) {
		struct annotation annotation;
		TRY(annotate(report, i, &annotation));
		AUTO_SHEET sheet = { 0 };
		code_view_build(&sheet, &annotation, &report->view, &report->code);
		fputs(i ? "\n" : "", stream);
		sheet_print(&sheet, stream, has_color);
		annotation_deinit(&annotation);
	}
	if (report->left_out)
		fprintf(stream,
			"%s%s function%s under %g%% left out; --percent-limit 0 shows all\n",
			report->functions->count ? "\n" : "", format_number(report->left_out).text,
			format_plural(report->left_out), report->view.percent_limit);
	else if (!report->functions->count)
		fputs("No sample is in a known function.\n", stream);
	return NULL;
}

struct error *code_report_print_json(const struct code_report *report, FILE *stream)
{
	code_json_print_start(report->annotator->profile, stream);
	for (size_t i = 0; i < report->functions->count && !ferror(stream); i++) {
		struct annotation annotation;
		TRY(annotate(report, i, &annotation));
		fputs(i ? "," : "", stream);
		code_json_print(&annotation, &report->code, stream);
		annotation_deinit(&annotation);
	}
	fputs("]}\n", stream);
	return NULL;
}

struct error *code_report_print_csv(const struct code_report *report, FILE *stream)
{
	code_csv_print_titles(stream);
	for (size_t i = 0; i < report->functions->count && !ferror(stream); i++) {
		struct annotation annotation;
		TRY(annotate(report, i, &annotation));
		code_csv_print(&annotation, &report->code, stream);
		annotation_deinit(&annotation);
	}
	return NULL;
}
