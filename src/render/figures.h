/* The columns of numbers that start a sheet's rows: a few for each event. */
#pragma once

#include "render/view.h"

enum figure_kind {
	FIGURE_PERCENT,
	FIGURE_SAMPLES,
	FIGURE_COUNT, /* the samples of a simulated event */
	FIGURE_PERIOD,
	FIGURE_READS,
	FIGURE_WRITES,
	FIGURE_LATENCY,
	FIGURE_LEVEL,
};

struct figure {
	enum figure_kind kind;
	size_t event;
	enum memory_level level;
};

struct figures {
	struct sheet *sheet;
	const struct counts *whole;
	size_t event_count, leading_event;
	struct figure *columns; /* in the sheet's arena */
	size_t count;
};

/*
 * Adds the first columns to a sheet. Percentages are of `whole`. `is_detailed` adds reads, writes
 * and cache levels.
 */
void figures_init(struct figures *figures, struct sheet *sheet, const struct profile *profile,
		  const struct counts *whole, const struct view_options *options, bool is_detailed);
/* Fills those cells of the last row, and its heat. Null counts as empty. */
void figures_set(const struct figures *figures, const struct counts *counts);

/* Marks a row's text if the type of any of its samples rests on a guess. */
void figures_append_guess(struct text *text, const struct counts *counts);
