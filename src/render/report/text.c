#include "base/memory.h"
#include "render/format.h"
#include "render/report/contents.h"
#include "render/report/type_stat.h"
#include "render/report/views.h"
#include "render/summary.h"

/* Fewer layouts are their own overview. */
enum { MIN_TYPES_IN_OVERVIEW = 4 };

/* Prints sheets with an empty line between them. */
struct page {
	FILE *stream;
	bool has_color, has_content;
};

static void start_section(struct page *page)
{
	if (page->has_content)
		fputc('\n', page->stream);
	page->has_content = true;
}

/* Leaves the sheet empty, for the next use. */
static void flush_sheet(struct page *page, struct sheet *sheet)
{
	if (sheet->rows.count || !sheet->title) {
		start_section(page);
		sheet_print(sheet, page->stream, page->has_color);
	}
	sheet_deinit(sheet);
}

static void print_types(const struct report *report, struct page *page)
{
	const struct profile *profile = report->profile;
	AUTO_FREE struct counts *hidden = ALLOCATE(struct counts, profile->events.count);
	size_t hidden_count = 0;
	struct sheet sheet = { 0 };
	overview_build(&sheet, profile, report->types, &report->view);
	if (sheet.rows.count >= MIN_TYPES_IN_OVERVIEW)
		flush_sheet(page, &sheet);
	sheet_deinit(&sheet);
	vector_for_each(type, report->types) {
		if (report_shows_type(report, *type)) {
			type_view_build(&sheet, profile, *type, &report->view);
			flush_sheet(page, &sheet);
		} else {
			counts_add(hidden, (*type)->counts, profile->events.count);
			hidden_count++;
		}
	}
	if (hidden_count) {
		start_section(page);
		fprintf(page->stream,
			"Not shown: %s type%s under %g%%, with %s%% in all. "
			"--percent-limit=0 shows every type.\n",
			format_number(hidden_count).text, format_plural(hidden_count),
			report->view.percent_limit,
			format_percent(counts_percent(hidden, profile->total)).text);
	}
	if (!report->is_of_named_type && !report->shows_type_stat) {
		summary_build_reasons(&sheet, profile, &report->view);
		flush_sheet(page, &sheet);
	}
}

static void print_type_stat(const struct report *report, struct page *page)
{
	struct type_stat stat;
	type_stat_init(&stat, report->profile);
	struct sheet sheet = { 0 };
	type_stat_build_outcomes(&sheet, &stat, &report->view);
	flush_sheet(page, &sheet);
	type_stat_build_sites(&sheet, &stat, &report->view);
	flush_sheet(page, &sheet);
	type_stat_deinit(&stat);
}

void report_print_text(const struct report *report, FILE *stream, bool has_color)
{
	struct page page = { .stream = stream, .has_color = has_color };
	summary_print_head(report->profile, stream, has_color);
	if (report->shows_type_stat)
		print_type_stat(report, &page);
	if (report->types)
		print_types(report, &page);
	if (report->table) {
		struct sheet sheet = { 0 };
		table_view_build(&sheet, report->table, &report->view);
		flush_sheet(&page, &sheet);
	}
	summary_print_foot(report->profile, stream, has_color);
}
