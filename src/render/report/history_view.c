#include "render/report/history_view.h"

#include <math.h>
#include <string.h>

#include "input/common/history.h"

enum {
	BESIDE_STRIP = 44, /* screen cells for two figures and the start of a name */
	NARROWEST_STRIP = 20,
	LEVELS = 8,
};

static void choose_types(struct strips *strips, const struct profile *profile,
			 const type_list *types, size_t event)
{
	for (size_t i = 0; i < (types ? types->count : profile->types.count); i++) {
		const struct profile_type *type = types ? types->items[i] : profile->types.items[i];
		double percent = counts_percent(&type->counts[event], &profile->total[event]);
		size_t place = strips->count;
		while (place && strips->types[place - 1].percent < percent)
			place--;
		if (place == MAX_STRIPS || !type->counts[event].samples)
			continue;
		strips->count = MIN(strips->count + 1, MAX_STRIPS);
		memmove(&strips->types[place + 1], &strips->types[place],
			(strips->count - 1 - place) * sizeof(struct strip));
		strips->types[place] = (struct strip){ .type = type, .percent = percent };
	}
}

/* A sliver at either end joins its neighbour, since its few samples would make a false peak. */
static void cut_slices(struct strips *strips, const struct history *history)
{
	const struct time_span span = history->span;
	const uint64_t half = ((uint64_t)1 << history->shift) / 2;
	for (size_t i = 1; i < history_slice_count(history); i++) {
		uint64_t start = history_slice_start(history, i);
		if (start - span.first > half && span.last - start > half)
			strips->borders[++strips->slice_count] = 100 *
								 (double)(start - span.first) /
								 (double)(span.last - span.first);
		strips->slice_of[i] = strips->slice_count;
	}
	strips->borders[++strips->slice_count] = 100;
}

static void add_hit(const struct strips *strips, struct strip *strip, const struct history *history,
		    const struct hit *hit)
{
	for (size_t i = 0; i < history_slice_count(history); i++)
		strip->values[strips->slice_of[i]] += hit->history[history_slice_place(history, i)];
}

static void find_peak(struct strip *strip)
{
	strip->peak = 0;
	for (size_t i = 0; i < HISTORY_SLICES; i++)
		strip->peak = MAX(strip->peak, strip->values[i]);
}

/* A gathered type's sites are copies, so a site is known by the counts that they share. */
static uint64_t site_key(const struct profile_site *site)
{
	return (uintptr_t)site->counts;
}

static void sum_hits(struct strips *strips, const struct profile *profile, size_t event)
{
	const struct history *history = &profile->recording->history;
	CLEANUP(map_deinit) struct map strips_of_site = { 0 }; /* a bit for each */
	for (size_t i = 0; i < MAX_STRIPS && strips->types[i].type; i++)
		vector_for_each(site, &strips->types[i].type->sites) {
			uint64_t key = site_key(*site);
			map_put(&strips_of_site, key, map_get(&strips_of_site, key) | 1U << i);
		}
	vector_for_each(hit, &profile->hits) {
		if (hit->event != event || !hit->recorded->history)
			continue;
		add_hit(strips, &strips->all, history, hit->recorded);
		uint64_t left = hit->site->type ? map_get(&strips_of_site, site_key(hit->site)) : 0;
		for (; left; left &= left - 1)
			add_hit(strips, &strips->types[__builtin_ctzll(left)], history,
				hit->recorded);
	}
}

void strips_init(struct strips *strips, const struct profile *profile, const type_list *types,
		 size_t event)
{
	*strips = (struct strips){ .all.percent = 100 };
	if (!history_slice_count(&profile->recording->history))
		return;
	cut_slices(strips, &profile->recording->history);
	choose_types(strips, profile, types, event);
	sum_hits(strips, profile, event);
	struct strip *all = &strips->all;
	for (size_t slice = 0; slice < strips->slice_count; slice++) {
		if (all->values[slice] <= 0)
			continue;
		for (size_t i = 0; i < strips->count; i++)
			strips->types[i].values[slice] *= 100 / all->values[slice];
		all->values[slice] /= strips->borders[slice + 1] - strips->borders[slice];
	}
	find_peak(all);
	for (size_t slice = 0; all->peak > 0 && slice < strips->slice_count; slice++)
		all->values[slice] *= 100 / all->peak;
	all->peak = 100;
	for (size_t i = 0; i < strips->count; i++)
		find_peak(&strips->types[i]);
}

void strips_describe(const struct profile *profile, struct text *text)
{
	const struct time_span span = profile->recording->history.span;
	text_append_format(text, "%.3f seconds, starting at %.3f. A full bar is the row's peak.",
			   (double)(span.last - span.first) / (double)NANOSECONDS_A_SECOND,
			   (double)span.first / (double)NANOSECONDS_A_SECOND);
}

struct chart {
	struct sheet *sheet;
	const struct profile *profile;
	const struct strips *strips;
	size_t width;
	bool is_ascii;
};

enum { SHARE_COLUMN, PEAK_COLUMN, STRIP_COLUMN, NAME_COLUMN };

/* The largest value of the slices under a cell, so that a narrow screen hides no burst. */
static double value_of_cell(const struct chart *chart, const struct strip *strip, size_t cell)
{
	size_t count = chart->strips->slice_count, first = cell * count / chart->width;
	double value = strip->values[first];
	for (size_t i = first; i < (cell + 1) * count / chart->width; i++)
		value = MAX(value, strip->values[i]);
	return value;
}

static void set_bars(const struct chart *chart, const struct strip *strip)
{
	static const char *const blocks[LEVELS + 1] = {
		" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"
	};
	static const char letters[] = " _.:-=+*#";
	AUTO_TEXT bars = { 0 };
	for (size_t cell = 0; cell < chart->width; cell++) {
		double value = value_of_cell(chart, strip, cell);
		long level =
			value > 0 ? MAX((long)((double)LEVELS * value / strip->peak + 0.5), 1) : 0;
		if (chart->is_ascii)
			text_append_bytes(&bars, &letters[level], 1);
		else
			text_append(&bars, blocks[level]);
	}
	sheet_set(chart->sheet, STRIP_COLUMN, text_string(&bars));
}

static void add_type(const struct chart *chart, const struct strip *strip)
{
	struct sheet *sheet = chart->sheet;
	struct sheet_row *row = sheet_add_row(sheet, ROW_ENTRY, 0);
	row->has_hits = true;
	row->percent = strip->percent;
	row->identity = strip->type->identity;
	while (chart->profile->types.items[row->number] != strip->type)
		row->number++;
	sheet_set(sheet, SHARE_COLUMN, format_percent(strip->percent).text);
	sheet_set(sheet, PEAK_COLUMN, format_percent(strip->peak).text);
	set_bars(chart, strip);
	sheet_set(sheet, NAME_COLUMN, strip->type->short_label);
}

void history_view_build(struct sheet *sheet, const struct profile *profile,
			const struct view_options *options, size_t width, bool is_ascii)
{
	struct strips strips;
	strips_init(&strips, profile, NULL, options->event);
	sheet->title = "Share over time";
	if (!strips.slice_count) {
		sheet_add_note(sheet, "These samples have no times. `dtprof record` gives them, "
				      "unless it simulates.");
		return;
	}
	AUTO_TEXT text = { 0 };
	strips_describe(profile, &text);
	sheet_add_note(sheet, text_string(&text));

	width = MAX(width, BESIDE_STRIP + NARROWEST_STRIP) - BESIDE_STRIP;
	/* Where there is room, each slice gets the same number of cells. */
	if (width > strips.slice_count)
		width = MAX(width - width % strips.slice_count, NARROWEST_STRIP);
	const struct chart chart = { sheet, profile, &strips, width, is_ascii };
	text_truncate(&text, 0);
	text_append_format(&text, "%-*s%-*s100%%", (int)(width / 2 - 1), "0%",
			   (int)(width - width / 2 - 3), "50%");
	sheet_add_column(sheet, "Percent", false);
	sheet_add_column(sheet, "Peak", false);
	sheet_add_column(sheet, sheet_keep(sheet, text_string(&text)), true);
	sheet_add_column(sheet, "Data type", true);
	for (size_t i = 0; i < strips.count; i++)
		add_type(&chart, &strips.types[i]);
	sheet_add_row(sheet, ROW_TEXT, 0)->style = STYLE_FAINT;
	set_bars(&chart, &strips.all);
	sheet_set(sheet, NAME_COLUMN, "(sample rate)");
}
