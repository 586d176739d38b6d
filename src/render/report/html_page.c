/* A report as one HTML page. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "profile/sites.h"
#include "render/code/text.h"
#include "render/figures.h"
#include "render/format.h"
#include "render/report/export.h"
#include "render/report/html.h"
#include "render/report/html_heat_map.h"
#include "render/report/html_history.h"
#include "render/report/views.h"
#include "render/summary.h"

enum { MAX_LISTED_SITES = 25 };

static const char page_start[] =
	"<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
	"<meta name=viewport content=\"width=device-width,initial-scale=1\">\n"
	"<meta http-equiv=Content-Security-Policy\n"
	" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
	"<style>\n"
	":root{color-scheme:light dark;--paper:#fff;--ink:#1c1c1e;--cold:#eceef1;--faint:#6b7078}\n"
	"@media(prefers-color-scheme:dark){\n"
	" :root{--paper:#17181b;--ink:#e8e8ea;--cold:#2a2d33;--faint:#979ca5}}\n"
	"body{margin:0;display:flex;font:14px/1.45 system-ui,sans-serif;\n"
	" background:var(--paper);color:var(--ink)}\n"
	"nav{position:sticky;top:0;flex:0 0 18em;min-width:0;height:100vh;overflow:auto;\n"
	" border-right:1px solid var(--cold)}\n"
	"nav a{display:block;padding:.15em .8em;white-space:nowrap;overflow:hidden;\n"
	" text-overflow:ellipsis}\n"
	"nav b{display:inline-block;width:4em;margin-right:.7em;text-align:right}\n"
	"@media(max-width:60em){nav{display:none}}\n"
	"main{flex:1;min-width:0;padding:0 2em 4em}\n"
	"a{color:inherit;text-decoration:none}\n"
	"h2{margin:2em 0 0;font-size:1.25em;overflow-wrap:anywhere}\n"
	"p{margin:.2em 0;white-space:pre-wrap}\n"
	".problem{padding-left:.6em;border-left:3px solid #d9480f}\n"
	".map{margin:1em 0;font-size:12px}\n"
	".line{display:flex;margin-bottom:3px;line-height:26px}\n"
	".line span{flex:0 0 5em;white-space:nowrap;color:var(--faint)}\n"
	".line div{position:relative;flex:1;isolation:isolate}\n"
	".line i,.line a{position:absolute;height:26px;box-sizing:border-box}\n"
	".line i{background:repeating-linear-gradient(45deg,#8888 0 1px,#0000 1px 5px)}\n"
	".line a{padding:0 3px;overflow:hidden;white-space:nowrap;text-overflow:ellipsis;\n"
	" border-right:1px solid var(--paper);background-color:var(--cold);color:var(--faint)}\n"
	".line a[href]{color:var(--ink)}\n"
	".gap{margin:0 0 3px 10em;color:var(--faint)}\n"
	"[style*=heat]{background-image:linear-gradient(\n"
	" rgb(247 103 7/var(--heat)),rgb(247 103 7/var(--heat)))}\n"
	".rows{margin-top:.6em;overflow-x:auto;font:12.5px/1.5 ui-monospace,monospace}\n"
	".rows div,summary{white-space:pre;padding-left:1.2em;position:relative}\n"
	"summary{cursor:pointer;list-style:none}\n"
	"summary:before{content:'+';position:absolute;left:.3em}\n"
	"[open]>summary:before{content:'-'}\n"
	":target>summary{outline:2px solid #1c7ed6;outline-offset:-2px}\n"
	"details>div{margin:.2em 0 .5em 4em;border-left:2px solid var(--cold)}\n"
	".strips{display:grid;grid-template-columns:auto auto 3fr 1fr;gap:4px 1em;\n"
	" margin-top:.6em;align-items:center;font-size:12.5px}\n"
	".strips>b,.strips span{text-align:right;font-variant-numeric:tabular-nums}\n"
	".strips p{display:flex;justify-content:space-between}\n"
	".strips a{overflow:hidden;white-space:nowrap;text-overflow:ellipsis}\n"
	".strips div{position:relative;height:24px;background:var(--cold)}\n"
	".strips i{position:absolute;bottom:0;min-height:1px;background:#f76707}\n"
	".strips div:last-of-type i{background:var(--faint)}\n"
	".strips i:hover{background:#1c7ed6}\n"
	".faint{color:var(--faint)}\n"
	".titles{font-weight:bold}\n"
	"</style>\n";

static void print_element(FILE *stream, const char *tag, const char *class, const char *text)
{
	fprintf(stream, "<%s%s%s>", tag, class ? " class=" : "", class ?: "");
	html_print_text(stream, text);
	fprintf(stream, "</%s>", tag);
}

static void print_titles(FILE *stream, const struct sheet *sheet)
{
	AUTO_TEXT line = { 0 };
	if (sheet_format_headings(sheet, &line))
		print_element(stream, "div", "titles", text_string(&line));
	text_truncate(&line, 0);
	sheet_format_titles(sheet, &line);
	print_element(stream, "div", "titles", text_string(&line));
}

static void print_row(FILE *stream, const struct sheet *sheet, const struct sheet_row *row)
{
	AUTO_TEXT line = { 0 };
	sheet_format_row(sheet, row, &line);
	bool is_faint = !row->has_hits && row->kind != ROW_CLOSE;
	print_element(stream, "div", is_faint ? "faint" : NULL, text_string(&line));
}

static void print_sheet(FILE *stream, const struct sheet *sheet)
{
	print_titles(stream, sheet);
	vector_for_each(row, &sheet->rows)
		print_row(stream, sheet, row);
}

static void print_sites(FILE *stream, const struct report *report, const struct profile_type *type,
			const struct sheet_row *row)
{
	CLEANUP(vector_deinit) site_list sites = { 0 };
	type_view_list_sites(report->profile, type, row, 0, &sites);
	AUTO_SHEET sheet = { 0 };
	struct figures figures;
	figures_init(&figures, &sheet, report->profile, type->counts, &report->view, true);
	size_t line_column = sheet_add_column(&sheet, "Source line", true);
	size_t place_column = sheet_add_column(&sheet, "Instruction", true);
	for (size_t i = 0; i < MIN(sites.count, MAX_LISTED_SITES); i++) {
		const struct profile_site *site = sites.items[i];
		sheet_add_row(&sheet, ROW_ENTRY, 0);
		figures_set(&figures, site->counts);
		AUTO_TEXT line = { 0 };
		struct profile_site owner = site_owner(site);
		site_describe_line(&owner, report->view.shows_library, &line);
		sheet_set(&sheet, line_column, text_string(&line));
		AUTO_TEXT place = { 0 };
		code_text_append_instruction(&place, &owner);
		code_text_append_callees(&place, site, 0);
		sheet_set(&sheet, place_column, text_string(&place));
	}
	fputs("<div>", stream);
	print_sheet(stream, &sheet);
	if (sites.count > MAX_LISTED_SITES)
		fprintf(stream, "<div class=faint> and %zu more</div>",
			sites.count - MAX_LISTED_SITES);
	fputs("</div>", stream);
}

static void print_member(FILE *stream, const struct report *report, const struct profile_type *type,
			 const struct sheet *sheet, const struct sheet_row *row)
{
	fputs("<details", stream);
	if (row->number != NO_MEMBER) {
		fputs(" id=", stream);
		html_print_anchor(stream, type, row->node);
	}
	fputs("><summary style=\"", stream);
	html_print_heat(stream, row->percent);
	fputs("\">", stream);
	AUTO_TEXT line = { 0 };
	sheet_format_row(sheet, row, &line);
	html_print_text(stream, text_string(&line));
	fputs("</summary>", stream);
	print_sites(stream, report, type, row);
	fputs("</details>\n", stream);
}

static void print_type(FILE *stream, const struct report *report, const struct profile_type *type)
{
	AUTO_SHEET sheet = { 0 };
	type_view_build(&sheet, report->profile, type, &report->view);
	AUTO_FREE char *label = text_printable(type->short_label);
	fputs("<section id=\"", stream);
	html_print_anchor(stream, type, NULL);
	fputs("\">", stream);
	print_element(stream, "h2", NULL, label);
	print_element(stream, "p", "faint", sheet.title + strlen(label) + strlen("  "));
	vector_for_each(note, &sheet.notes)
		print_element(stream, "p", "faint", *note);
	html_print_heat_map(stream, report->profile, type);
	fputs("<div class=rows>", stream);
	print_titles(stream, &sheet);
	vector_for_each(row, &sheet.rows) {
		if (row->kind == ROW_ENTRY && row->node)
			print_member(stream, report, type, &sheet, row);
		else
			print_row(stream, &sheet, row);
	}
	fputs("</div></section>\n", stream);
}

static void print_navigation(FILE *stream, const struct report *report)
{
	fputs("<nav>\n", stream);
	vector_for_each(type, report->types) {
		if (!report_shows_type(report, *type))
			continue;
		double percent = counts_percent((*type)->counts, report->profile->total);
		fputs("<a href=\"#", stream);
		html_print_anchor(stream, *type, NULL);
		fputs("\" style=\"", stream);
		html_print_heat(stream, percent);
		fprintf(stream, "\"><b>%s%%</b>", format_percent(percent).text);
		html_print_text(stream, (*type)->short_label);
		fputs("</a>\n", stream);
	}
	fputs("</nav>\n", stream);
}

static void print_problems(FILE *stream, const struct profile *profile, size_t first, size_t end)
{
	for (size_t i = first; i < end; i++) {
		AUTO_TEXT line = { 0 };
		summary_describe_problem(profile, &profile->problems.items[i], &line);
		print_element(stream, "p", "problem", text_string(&line));
	}
}

static void print_head(FILE *stream, const struct profile *profile)
{
	print_element(stream, "h1", NULL, "Memory accesses by type");
	AUTO_TEXT line = { 0 };
	for (size_t event = 0; event < profile->events.count; event++) {
		summary_describe_event(profile, event, &line);
		print_element(stream, "p", NULL, text_string(&line));
		text_truncate(&line, 0);
	}
	if (summary_describe_btf(profile, &line))
		print_element(stream, "p", NULL, text_string(&line));
	text_truncate(&line, 0);
	if (summary_describe_loss(profile, &line))
		print_element(stream, "p", "problem", text_string(&line));
	print_problems(stream, profile, 0, summary_count_leading_problems(profile));
	print_element(stream, "p", "faint",
		      "In a type's map each bar is a cache line, and holes are hatched. "
		      "Open a member's row for the code that touches it.");
}

static void print_untyped(FILE *stream, const struct report *report)
{
	AUTO_SHEET sheet = { 0 };
	summary_build_reasons(&sheet, report->profile, &report->view);
	if (!sheet.rows.count)
		return;
	print_element(stream, "h2", NULL, sheet.title);
	fputs("<div class=rows>", stream);
	print_sheet(stream, &sheet);
	fputs("</div>\n", stream);
	print_problems(stream, report->profile, summary_count_leading_problems(report->profile),
		       report->profile->problems.count);
}

void export_html(const struct report *report, FILE *stream)
{
	fputs(page_start, stream);
	fputs("<title>dtprof: ", stream);
	html_print_text(stream, basename(report->profile->options.recording.paths[0]));
	fputs("</title>\n", stream);
	print_navigation(stream, report);
	fputs("<main>\n", stream);
	print_head(stream, report->profile);
	html_print_history(stream, report);
	vector_for_each(type, report->types)
		if (report_shows_type(report, *type))
			print_type(stream, report, *type);
	print_untyped(stream, report);
	fputs("</main>\n</html>\n", stream);
}

bool export_starts_html(const char start[EXPORT_START_SIZE])
{
	return memcmp(start, page_start, EXPORT_START_SIZE) == 0;
}
