#include "render/report/html_history.h"

#include "render/report/history_view.h"
#include "render/report/html.h"

static void print_bars(FILE *stream, const struct strips *strips, const struct strip *strip)
{
	fputs("<div>", stream);
	for (size_t i = 0; i < strips->slice_count; i++) {
		if (strip->values[i] <= 0)
			continue;
		double from = strips->borders[i], to = strips->borders[i + 1];
		fprintf(stream,
			"<i style=\"left:%.2f%%;right:%.2f%%;height:%.0f%%\" "
			"title=\"%s%% in %.1f%%-%.1f%% of the time\"></i>",
			from, 100 - to, 100 * strip->values[i] / strip->peak,
			format_percent(strip->values[i]).text, from, to);
	}
	fputs("</div>\n", stream);
}

void html_print_history(FILE *stream, const struct report *report)
{
	const struct profile *profile = report->profile;
	struct strips strips;
	strips_init(&strips, profile, report->types, report->view.event);
	if (!strips.count)
		return;
	AUTO_TEXT note = { 0 };
	strips_describe(profile, &note);
	fputs("<h2>Share over time</h2><p class=faint>", stream);
	html_print_text(stream, text_string(&note));
	fputs("</p>\n<div class=strips><b>Percent</b><b>Peak</b>"
	      "<p><b>0%</b><b>25%</b><b>50%</b><b>75%</b><b>100%</b></p><strong>Data "
	      "type</strong>\n",
	      stream);
	for (const struct strip *strip = strips.types; strip < strips.types + strips.count;
	     strip++) {
		if (!report_shows_type(report, strip->type))
			continue;
		fprintf(stream, "<span>%s</span><span>%s</span>",
			format_percent(strip->percent).text, format_percent(strip->peak).text);
		print_bars(stream, &strips, strip);
		fputs("<a href=\"#", stream);
		html_print_anchor(stream, strip->type, NULL);
		fputs("\">", stream);
		html_print_text(stream, strip->type->short_label);
		fputs("</a>\n", stream);
	}
	fputs("<span></span><span></span>", stream);
	print_bars(stream, &strips, &strips.all);
	fputs("<a class=faint>(sample rate)</a></div>\n", stream);
}
