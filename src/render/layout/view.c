#include "render/layout/view.h"

#include "advice/layout/definition.h"
#include "advice/layout/observe.h"
#include "base/memory.h"
#include "model/spelling.h"
#include "render/figures.h"
#include "render/format.h"
#include "render/layout/hints.h"
#include "render/layout/words.h"
#include "render/paragraph.h"
#include "render/summary.h"

static double visits_percent(const struct proposal *proposal)
{
	double before = proposal->before.line_visits;
	return before > 0 ? 100 * proposal->after.line_visits / before : 100;
}

static void add_measure(struct sheet *sheet, const char *name, uint64_t before, uint64_t after)
{
	sheet_add_row(sheet, ROW_ENTRY, 0);
	sheet_set_number(sheet, 0, before);
	sheet_set_number(sheet, 1, after);
	sheet_set(sheet, 2, name);
}

static void print_measures(const struct proposal *proposal, FILE *stream, bool has_color)
{
	AUTO_SHEET sheet = { 0 };
	sheet_add_column(&sheet, "Before", false);
	sheet_add_column(&sheet, "After", false);
	sheet_add_column(&sheet, "", true);
	const struct measures *before = &proposal->before, *after = &proposal->after;
	add_measure(&sheet, "bytes", before->size, after->size);
	add_measure(&sheet, "hot cache lines", before->hot_lines, after->hot_lines);
	add_measure(&sheet, "line visits, in percent (an estimate)", 100,
		    (uint64_t)(visits_percent(proposal) + 0.5));
	if (before->close_rivals)
		add_measure(&sheet, "contended pairs on one line", before->close_rivals,
			    after->close_rivals);
	sheet_print(&sheet, stream, has_color);
	fputc('\n', stream);
}

static void print_moves(const struct layout_advice *advice, FILE *stream, bool has_color)
{
	enum { PERCENT, FROM, TO, MOVE };
	AUTO_SHEET sheet = { 0 };
	sheet_add_column(&sheet, "Percent", false);
	sheet_add_column(&sheet, "From", false);
	sheet_add_column(&sheet, "To", false);
	sheet_add_column(&sheet, "Move", true);
	const struct proposal *proposal = &advice->proposal;
	for (uint32_t i = 0; i < proposal->member_count; i++) {
		const struct proposed_member *member = &proposal->members[i];
		if (!member->reason)
			continue;
		AUTO_TEXT move = { 0 };
		text_append_format(&move, "%s: ", layout_member_name(advice, member->number));
		layout_describe_move(advice, member, &move);
		sheet_add_row(&sheet, ROW_ENTRY, 0);
		sheet_set(&sheet, PERCENT,
			  format_percent(advice->usage.member_percents[member->number]).text);
		sheet_set_number(&sheet, FROM, proposal_member(proposal, member->number)->offset);
		sheet_set_number(&sheet, TO, member->position.bit / 8);
		sheet_set(&sheet, MOVE, text_string(&move));
	}
	if (!sheet.rows.count)
		return;
	sheet_print(&sheet, stream, has_color);
	fputc('\n', stream);
}

static void print_note(void *stream, const char *note)
{
	paragraph_print(stream, "- ", note);
}

static void print_hints(const struct layout_advice *advice, const char *title, FILE *stream,
			bool has_color)
{
	AUTO_FREE char *printable = text_printable(title);
	style_print_line(stream, has_color, STYLE_TITLE, printable);
	layout_visit_hints(advice, print_note, stream);
	fputc('\n', stream);
}

static void print_verdict(const struct layout_advice *advice, FILE *stream)
{
	const struct proposal *proposal = &advice->proposal;
	AUTO_TEXT text = { 0 };
	uint64_t lines = proposal->before.hot_lines;
	if (proposal->obstacle)
		text_append_format(&text, "No order is proposed: %s.",
				   obstacle_meaning(proposal->obstacle));
	else
		text_append_format(&text,
				   "%s: no better order was found for its %s bytes and %s "
				   "hot cache line%s.",
				   layout_advice_has_hints(advice) ? "Keep the order"
								   : "Nothing to gain",
				   format_number(proposal->before.size).text,
				   format_number(lines).text, format_plural(lines));
	paragraph_print(stream, "", text_string(&text));
}

static void print_proposal(const struct layout *layout, const struct layout_advice *advice,
			   FILE *stream, bool has_color)
{
	const struct proposal *proposal = &advice->proposal;
	AUTO_TEXT name = { 0 };
	spelling_append_type(&name, advice->record->table, advice->record->id);
	AUTO_FREE char *label = text_printable(text_string(&name));
	AUTO_TEXT title = { 0 };
	text_append_format(&title, "%s  %s%% of %s", label, format_percent(advice->share).text,
			   observe_share_unit(layout->profile));
	figures_append_guess(&title, advice->record->counts);
	style_print_line(stream, has_color, STYLE_TITLE, text_string(&title));
	fputc('\n', stream);
	if (proposal->is_change) {
		print_measures(proposal, stream, has_color);
		AUTO_TEXT declaration = { 0 };
		definition_append(&declaration, proposal, layout->line_size);
		fprintf(stream, "%s\n", text_string(&declaration));
		print_moves(advice, stream, has_color);
	} else {
		print_verdict(advice, stream);
	}
	if (layout_advice_has_hints(advice)) {
		fputs(proposal->is_change ? "" : "\n", stream);
		print_hints(advice, "Beyond the order:", stream, has_color);
	}
	layout_visit_notes(layout, advice, print_note, stream);
}

void layout_view_print_proposals(const struct layout *layout, FILE *stream, bool has_color)
{
	vector_for_each(advice, &layout->advice) {
		fputs(advice == layout->advice.items ? "" : "\n", stream);
		print_proposal(layout, advice, stream, has_color);
	}
}

static void set_change(struct sheet *sheet, size_t column, uint64_t before, uint64_t after)
{
	if (before == after)
		sheet_set_number(sheet, column, before);
	else
		sheet_set_format(sheet, column, "%s -> %s", format_number(before).text,
				 format_number(after).text);
}

static void add_rank(struct sheet *sheet, const struct layout_advice *advice)
{
	enum { GAIN, SHARE, BYTES, LINES, VISITS, TYPE };
	const struct proposal *proposal = &advice->proposal;
	sheet_add_row(sheet, ROW_ENTRY, 0);
	sheet_set(sheet, GAIN, format_percent(advice->gain).text);
	sheet_set(sheet, SHARE, format_percent(advice->share).text);
	set_change(sheet, BYTES, proposal->before.size, proposal->after.size);
	set_change(sheet, LINES, proposal->before.hot_lines, proposal->after.hot_lines);
	sheet_set_format(sheet, VISITS, "%.0f%%", visits_percent(proposal));
	AUTO_TEXT name = { 0 };
	spelling_append_type(&name, advice->record->table, advice->record->id);
	sheet_set_format(sheet, TYPE, "%s%s", text_string(&name),
			 proposal->aligns_to_line ? "  (false sharing)" : "");
}

static void print_ranking_foot(const struct layout *layout, FILE *stream)
{
	size_t changes = 0;
	bool lacks_sources = false;
	vector_for_each(advice, &layout->advice) {
		changes += advice->has_gain;
		lacks_sources |= unread_has_claims(&advice->unread) && !advice->unread.has_sources;
	}
	AUTO_TEXT text = { 0 };
	if (changes)
		text_append_format(
			&text,
			"Gain is a type's percentage of %s, times the part of its line visits "
			"or bytes that the new order saves. It is a rank, not a speed-up. "
			"`dtprof layout TYPE` explains the order, and `dtprof layout --patch TYPE` "
			"prints a diff of the source. ",
			observe_share_unit(layout->profile));
	else if (!layout->advice.count && layout->without_gain)
		text_append(&text, "Nothing to gain in the structs that were examined. ");
	else if (!layout->advice.count)
		text_append(
			&text,
			"No struct was examined, so there may still be a gain. Unions and "
			"the compiler's and the system's types are not ranked, and `dtprof report "
			"--type-stat` says why samples have no type. ");
	if (lacks_sources)
		text_append(&text, LAYOUT_WITHOUT_SOURCES " ");
	text_append_format(&text, "Sampled structs: %zu with a better order", changes);
	if (layout->advice.count > changes)
		text_append_format(&text, ", %zu with only other advice",
				   layout->advice.count - changes);
	text_append_format(&text, ", %zu with nothing to gain", layout->without_gain);
	if (layout->with_obstacle)
		text_append_format(&text, ", %zu that cannot be reordered", layout->with_obstacle);
	if (layout->below_limit)
		text_append_format(&text, ", %zu below --percent-limit", layout->below_limit);
	text_append(&text, ".");
	paragraph_print(stream, "", text_string(&text));
}

void layout_view_print_ranking(const struct layout *layout, FILE *stream, bool has_color)
{
	static const char *const titles[] = { "Gain",	   "Percent", "Bytes",
					      "Hot lines", "Visits",  "Type" };
	summary_print_head(layout->profile, stream, has_color);
	AUTO_SHEET sheet = { 0 };
	for (size_t i = 0; i < ARRAY_SIZE(titles); i++)
		sheet_add_column(&sheet, titles[i], i == ARRAY_SIZE(titles) - 1);
	vector_for_each(advice, &layout->advice)
		if (advice->has_gain)
			add_rank(&sheet, advice);
	if (sheet.rows.count) {
		sheet_print(&sheet, stream, has_color);
		fputc('\n', stream);
	}
	vector_for_each(advice, &layout->advice) {
		if (!layout_advice_has_hints(advice))
			continue;
		AUTO_TEXT title = { 0 };
		spelling_append_type(&title, advice->record->table, advice->record->id);
		text_append_format(&title, "  %s%%", format_percent(advice->share).text);
		print_hints(advice, text_string(&title), stream, has_color);
	}
	print_ranking_foot(layout, stream);
}
