/* Whether a change is more than noise, and more than a limit allows. */
#pragma once

#include "advice/diff/comparison.h"

/* One entry, for one event. Amounts are periods, so that the two sampling rates may differ. */
struct change {
	double amounts[SIDE_COUNT];    /* the mean of the runs */
	double deviations[SIDE_COUNT]; /* their standard deviation; 0 for one run */
	double shares[SIDE_COUNT];     /* in percent */
	double growth;		       /* in percent of the old amount; infinite if that is 0 */
	double margin; /* the largest difference of the amounts that chance explains */
	bool is_noise;
};

struct change diff_change(const struct diff *diff, const struct diff_entry *entry, size_t event);

/* In percent of the old amount, as the growth is. That amount must not be 0. */
static inline double change_margin_percent(const struct change *change)
{
	return 100 * change->margin / change->amounts[SIDE_OLD];
}

/*
 * Fails if the total, or a type with at least `least_share` percent of it, has grown by more than
 * `limit` percent and by more than noise. With a named type, only that is judged.
 */
MUST_USE struct error *diff_check_growth(const struct diff *diff, double limit, double least_share);
