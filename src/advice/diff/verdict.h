/* Whether a change is more than noise, and more than a limit allows. */
#pragma once

#include "advice/diff/comparison.h"

/* One entry, for one event. Amounts are periods, so that the two sampling rates may differ. */
struct change {
	uint64_t amounts[SIDE_COUNT];
	double shares[SIDE_COUNT]; /* in percent */
	double growth;		   /* in percent of the old amount; infinite if that is 0 */
	bool is_noise;		   /* sampling alone can explain it */
};

struct change diff_change(const struct diff *diff, const struct diff_entry *entry, size_t event);

/*
 * Fails if the total, or a type with at least `least_share` percent of it, has grown by more than
 * `limit` percent and by more than noise. With a named type, only that is judged.
 */
MUST_USE struct error *diff_check_growth(const struct diff *diff, double limit, double least_share);
