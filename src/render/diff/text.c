#include <inttypes.h>
#include <math.h>

#include "advice/diff/verdict.h"
#include "model/member_path.h"
#include "render/diff/report.h"
#include "render/figures.h"
#include "render/format.h"
#include "render/sheet.h"

enum column {
	OLD_AMOUNT,
	NEW_AMOUNT,
	GROWTH,
	MARGIN,
	VERDICT,
	OLD_SHARE,
	NEW_SHARE,
	NAME,
	COLUMN_COUNT
};
enum { NANOSECONDS_A_MILLISECOND = 1000000 };

struct builder {
	struct sheet sheet;
	const struct diff *diff;
	size_t event;
	double percent_limit;
	bool is_time;
};

/* Only a diff of several runs has a column for the margin. */
static void set_cell(struct builder *builder, enum column column, const char *text)
{
	bool is_shifted = column > MARGIN && !diff_has_spread(builder->diff);
	sheet_set(&builder->sheet, column - is_shifted, text);
}

static void set_amount(struct builder *builder, enum column column, double mean)
{
	uint64_t amount = mean < 0x1p64 ? (uint64_t)round(mean) : UINT64_MAX;
	if (mean == 0)
		sheet_set(&builder->sheet, column, ".");
	else if (builder->is_time)
		sheet_set_format(&builder->sheet, column, "%s.%02" PRIu64,
				 format_number(amount / NANOSECONDS_A_MILLISECOND).text,
				 amount % NANOSECONDS_A_MILLISECOND * 100 /
					 NANOSECONDS_A_MILLISECOND);
	else
		sheet_set_number(&builder->sheet, column, amount);
}

static void set_growth(struct builder *builder, const struct change *change)
{
	struct sheet *sheet = &builder->sheet;
	if (isinf(change->growth))
		sheet_set(sheet, GROWTH, "new");
	else if (change->growth == 0)
		sheet_set(sheet, GROWTH, "same");
	else
		sheet_set_format(sheet, GROWTH, "%+.1f%%", change->growth);
	if (diff_has_spread(builder->diff) && change->amounts[SIDE_OLD] > 0)
		sheet_set_format(sheet, MARGIN, "%.1f%%", change_margin_percent(change));
	if (change->is_noise && change->growth != 0)
		set_cell(builder, VERDICT, "noise");
}

static void append_move(struct text *name, const struct diff_entry *entry, const char *what,
			const uint64_t *values)
{
	if (entry->has_place[SIDE_OLD] && entry->has_place[SIDE_NEW] &&
	    values[SIDE_OLD] != values[SIDE_NEW])
		text_append_format(name, "  (%s %" PRIu64 " -> %" PRIu64 ")", what,
				   values[SIDE_OLD], values[SIDE_NEW]);
}

static void add_entry(struct builder *builder, const struct diff_entry *entry, unsigned depth,
		      bool is_reason)
{
	struct change change = diff_change(builder->diff, entry, builder->event);
	if (!change_reaches(&change, builder->percent_limit))
		return;
	struct sheet_row *row = sheet_add_row(&builder->sheet, ROW_ENTRY, depth);
	row->has_hits = !change.is_noise && change.growth != 0;
	row->style = !row->has_hits ? STYLE_PLAIN : change.growth > 0 ? STYLE_HOT : STYLE_WARM;
	set_amount(builder, OLD_AMOUNT, change.amounts[SIDE_OLD]);
	set_amount(builder, NEW_AMOUNT, change.amounts[SIDE_NEW]);
	set_growth(builder, &change);
	set_cell(builder, OLD_SHARE, format_percent(change.shares[SIDE_OLD]).text);
	set_cell(builder, NEW_SHARE, format_percent(change.shares[SIDE_NEW]).text);

	AUTO_TEXT name = { 0 };
	const struct profile_type *type = entry->hottest[SIDE_NEW] ?: entry->hottest[SIDE_OLD];
	if (is_reason)
		text_append_format(&name, "(%s)", entry->label);
	else if (type)
		text_append(&name, type->short_label);
	else if (*entry->label)
		member_path_append(&name, entry->label);
	else
		text_append(&name, "(no one member)");
	append_move(&name, entry, "offset", entry->offsets);
	append_move(&name, entry, "size", entry->sizes);
	enum diff_side guessing =
		entry->counts[SIDE_NEW][builder->event].guessed ? SIDE_NEW : SIDE_OLD;
	if (!is_reason)
		figures_append_guess(&name, &entry->counts[guessing][builder->event]);
	set_cell(builder, NAME, text_string(&name));
	vector_for_each(member, &entry->members)
		add_entry(builder, *member, depth + 1, false);
}

static void set_title(struct builder *builder)
{
	const struct diff *diff = builder->diff;
	const struct diff_event *event = &diff->events.items[builder->event];
	AUTO_TEXT title = { 0 };
	text_append_format(&title, "%s%s%s: ", event->name,
			   builder->is_time ? " in milliseconds" : "",
			   diff_has_spread(diff) ? ", mean of the runs" : "");
	for (enum diff_side side = SIDE_OLD; side < SIDE_COUNT; side++) {
		uint64_t samples = diff->total.counts[side][builder->event].samples;
		text_append(&title, side == SIDE_OLD ? "" : " -> ");
		text_append(&title, diff_run_path(&diff->runs.items[diff_first_run(diff, side)]));
		if (diff->run_counts[side] > 1)
			text_append_format(&title, " and %zu more", diff->run_counts[side] - 1);
		if (!event->is_exact)
			text_append_format(&title, " (%s sample%s)", format_number(samples).text,
					   format_plural(samples));
	}
	text_append(&title, event->is_exact ? ", simulated and exact" : "");
	builder->sheet.title = sheet_keep(&builder->sheet, text_string(&title));
}

static void build(struct builder *builder)
{
	static const char *const titles[COLUMN_COUNT] = {
		"Old", "New", "Change", "Margin", "", "Old %", "New %", "Type / Member"
	};
	const struct diff *diff = builder->diff;
	set_title(builder);
	for (enum column column = 0; column < COLUMN_COUNT; column++)
		if (column != MARGIN || diff_has_spread(diff))
			sheet_add_column(&builder->sheet, titles[column], column == NAME);
	add_entry(builder, &diff->total, 0, true);
	vector_for_each(type, &diff->types)
		add_entry(builder, *type, 0, false);
	vector_for_each(reason, &diff->reasons)
		add_entry(builder, *reason, 0, true);
}

void diff_print_text(struct diff *diff, double percent_limit, FILE *stream, bool has_color)
{
	for (size_t event = 0; event < diff->events.count; event++) {
		struct builder builder = {
			.diff = diff,
			.event = event,
			.percent_limit = percent_limit,
			.is_time = diff->events.items[event].is_timer,
		};
		diff_sort(diff, event);
		build(&builder);
		if (event)
			fputc('\n', stream);
		sheet_print(&builder.sheet, stream, has_color);
		sheet_deinit(&builder.sheet);
	}
}
