#include "input/common/history.h"

#include <string.h>

#include "base/memory.h"

/* 2^30 ns are about a second, so a history that slides holds about a minute. */
enum { SLIDING_SHIFT = 30 };

size_t history_slice_count(const struct history *history)
{
	const struct time_span *span = &history->span;
	return span->first ? (span->last >> history->shift) - (span->first >> history->shift) + 1
			   : 0;
}

uint64_t history_slice_start(const struct history *history, size_t slice)
{
	return ((history->span.first >> history->shift) + slice) << history->shift;
}

size_t history_slice_place(const struct history *history, size_t slice)
{
	return ((history->span.first >> history->shift) + slice) % HISTORY_SLICES;
}

/* Makes the slices as much longer as it takes to hold the time too. */
static void widen(struct recording *recording, uint64_t time)
{
	struct history *history = &recording->history;
	const struct history old = *history;
	time_span_add(&history->span, time);
	while (history_slice_count(history) > HISTORY_SLICES)
		history->shift++;
	if (history->shift == old.shift)
		return;
	vector_for_each(hit, &recording->hits) {
		if (!hit->history)
			continue;
		float merged[HISTORY_SLICES] = { 0 };
		for (size_t i = 0; i < history_slice_count(&old); i++)
			merged[(history_slice_start(&old, i) >> history->shift) % HISTORY_SLICES] +=
				hit->history[history_slice_place(&old, i)];
		memcpy(hit->history, merged, sizeof(merged));
	}
}

/* Forgets as many of the oldest slices as it takes to hold the time too. */
static void slide(struct recording *recording, uint64_t time)
{
	struct history *history = &recording->history;
	history->shift = SLIDING_SHIFT;
	time_span_add(&history->span, time);
	size_t count = history_slice_count(history);
	if (count <= HISTORY_SLICES)
		return;
	size_t excess = count - HISTORY_SLICES;
	vector_for_each(hit, &recording->hits)
		for (size_t i = 0; hit->history && i < MIN(excess, HISTORY_SLICES); i++)
			hit->history[history_slice_place(history, i)] = 0;
	history->span.first = history_slice_start(history, excess);
}

void history_add(struct recording *recording, struct hit *hit, uint64_t time, uint64_t period,
		 uint64_t weight)
{
	const struct history *history = &recording->history;
	if (!time || (history->slides && time < history->span.first))
		return;
	if (history->slides)
		slide(recording, time);
	else if (time < history->span.first || time > history->span.last)
		widen(recording, time);
	if (!hit->history)
		hit->history = ALLOCATE(float, HISTORY_SLICES);
	bool is_weighted = history->measure == HISTORY_OF_COST &&
			   recording->events.items[hit->event].has_weight;
	hit->history[(time >> history->shift) % HISTORY_SLICES] +=
		(float)MAX(is_weighted ? weight : period, 1);
}

void history_merge(struct hit *hit, float *slices)
{
	if (!hit->history) {
		hit->history = slices;
		return;
	}
	for (size_t i = 0; slices && i < HISTORY_SLICES; i++)
		hit->history[i] += slices[i];
	free(slices);
}
