#include "render/figures.h"

#include "render/format.h"

enum { MAX_COLUMNS_AN_EVENT = FIGURE_LEVEL + (int)LEVEL_COUNT };
/* With more events than this, only the leading one has its details shown. */
enum { MAX_DETAILED_EVENTS = 2 };

static void add_column(struct figures *figures, enum figure_kind kind, size_t event,
		       enum memory_level level)
{
	static const char *const titles[] = {
		[FIGURE_PERCENT] = "Percent", [FIGURE_SAMPLES] = "Samples",
		[FIGURE_PERIOD] = "Period",   [FIGURE_READS] = "Read",
		[FIGURE_WRITES] = "Write",    [FIGURE_LATENCY] = "Latency",
		[FIGURE_COUNT] = "Count",
	};
	figures->columns[figures->count++] = (struct figure){ kind, event, level };
	sheet_add_column(figures->sheet,
			 kind == FIGURE_LEVEL ? memory_level_name(level) : titles[kind], false);
}

static void add_details(struct figures *figures, const struct profile *profile, size_t event)
{
	add_column(figures, FIGURE_READS, event, LEVEL_UNKNOWN);
	add_column(figures, FIGURE_WRITES, event, LEVEL_UNKNOWN);
	if (profile->events.items[event].has_latency)
		add_column(figures, FIGURE_LATENCY, event, LEVEL_UNKNOWN);
	for (enum memory_level level = LEVEL_L1; level < LEVEL_COUNT; level++)
		if (profile->total[event].levels[level])
			add_column(figures, FIGURE_LEVEL, event, level);
}

static void add_event(struct figures *figures, const struct profile *profile, size_t event,
		      const struct view_options *options, bool is_detailed)
{
	const struct profile_event *described = &profile->events.items[event];
	bool is_leading = event == options->event;
	bool is_one_of_several = !options->only_event && profile->events.count > 1;
	/* A simulation's exact counts say more than their shares, and its events part the reads. */
	bool shows_count = described->recorded->is_simulated && is_detailed && is_one_of_several &&
			   !options->shows_period;
	size_t first = figures->count;
	if (!options->hides_percent && (is_leading || !shows_count))
		add_column(figures, FIGURE_PERCENT, event, LEVEL_UNKNOWN);
	if (options->shows_samples || shows_count)
		add_column(figures,
			   described->recorded->is_simulated ? FIGURE_COUNT : FIGURE_SAMPLES, event,
			   LEVEL_UNKNOWN);
	if (options->shows_period)
		add_column(figures, FIGURE_PERIOD, event, LEVEL_UNKNOWN);
	if (is_detailed && !shows_count &&
	    (is_leading || profile->events.count <= MAX_DETAILED_EVENTS))
		add_details(figures, profile, event);
	else if (described->has_latency)
		add_column(figures, FIGURE_LATENCY, event, LEVEL_UNKNOWN);
	if (is_one_of_several && figures->count > first)
		sheet_set_heading(figures->sheet, first, described->name);
}

void figures_init(struct figures *figures, struct sheet *sheet, const struct profile *profile,
		  const struct counts *whole, const struct view_options *options, bool is_detailed)
{
	size_t event_count = profile->events.count;
	*figures = (struct figures){
		.sheet = sheet,
		.whole = whole,
		.event_count = event_count,
		.leading_event = options->event,
		.columns =
			ARENA_NEW(&sheet->arena, struct figure, event_count * MAX_COLUMNS_AN_EVENT),
	};
	for (size_t event = 0; event < event_count; event++)
		if (!options->only_event || event == options->event)
			add_event(figures, profile, event, options, is_detailed);
}

static uint64_t number_of(const struct figure *figure, const struct counts *counts)
{
	switch (figure->kind) {
	case FIGURE_PERIOD:
		return counts->period;
	case FIGURE_READS:
		return counts->reads;
	case FIGURE_WRITES:
		return counts->writes;
	case FIGURE_LATENCY:
		return counts_mean_latency(counts);
	case FIGURE_LEVEL:
		return counts->levels[figure->level];
	default:
		return counts->samples;
	}
}

void figures_set(const struct figures *figures, const struct counts *counts)
{
	static const struct counts none;
	for (size_t i = 0; i < figures->count; i++) {
		const struct figure *figure = &figures->columns[i];
		const struct counts *part = counts ? &counts[figure->event] : &none;
		uint64_t number = number_of(figure, part);
		if (figure->kind == FIGURE_PERCENT)
			sheet_set(
				figures->sheet, i,
				format_percent(counts_percent(part, &figures->whole[figure->event]))
					.text);
		else if (number)
			sheet_set_number(figures->sheet, i, number);
		else
			sheet_set(figures->sheet, i, ".");
	}
	struct sheet_row *row = vector_last(&figures->sheet->rows);
	size_t leading = figures->leading_event;
	row->has_hits = !counts_are_empty(counts, figures->event_count);
	row->percent = counts ? counts_percent(&counts[leading], &figures->whole[leading]) : 0;
}

void figures_append_guess(struct text *text, const struct counts *counts)
{
	if (!counts->guessed)
		return;
	if (counts->guessed == counts->samples)
		text_append(text, "  " GUESS_MARK);
	else
		text_append_format(text, "  [%s of %s guessed]",
				   format_number(counts->guessed).text,
				   format_number(counts->samples).text);
}
