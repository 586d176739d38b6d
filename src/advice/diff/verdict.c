#include "advice/diff/verdict.h"

#include <math.h>
#include <string.h>

/* Three standard deviations, since among many rows some always pass two. */
static const double noise_deviations = 3;
/* With this share of a recording lost to a problem, its types cannot be judged. */
static const double blinding_percent = 1;

/* Samples arrive as a Poisson process, so n of them, each of period p, have a variance of n p². */
static double variance_of(const struct counts *counts, const struct counts *total)
{
	const struct counts *measured = counts->samples ? counts : total;
	double period = (double)measured->cost / (double)MAX(measured->samples, 1);
	return (double)MAX(counts->samples, 1) * period * period;
}

struct change diff_change(const struct diff *diff, const struct diff_entry *entry, size_t event)
{
	struct change change = { 0 };
	double variance = 0;
	for (enum diff_side side = SIDE_OLD; side < SIDE_COUNT; side++) {
		const struct counts *counts = &entry->counts[side][event];
		const struct counts *total = &diff->total.counts[side][event];
		change.amounts[side] = counts->cost;
		change.shares[side] = counts_percent(counts, total);
		variance += variance_of(counts, total);
	}
	double old = (double)change.amounts[SIDE_OLD];
	double difference = (double)change.amounts[SIDE_NEW] - old;
	if (difference != 0)
		change.growth = old > 0 ? 100 * difference / old : INFINITY;
	change.is_noise = !diff->events.items[event].is_exact &&
			  fabs(difference) <= noise_deviations * sqrt(variance);
	return change;
}

static struct error *check_entry(const struct diff *diff, const struct diff_entry *entry,
				 double limit, double least_share)
{
	for (size_t event = 0; event < diff->events.count; event++) {
		struct change change = diff_change(diff, entry, event);
		if (change.growth <= limit || change.is_noise ||
		    change.shares[SIDE_NEW] < least_share)
			continue;
		const char *name = diff->events.items[event].name;
		if (isinf(change.growth))
			return error_create(
				"%s: %s grew from none, which is over the limit of %g%%",
				entry->label, name, limit);
		return error_create("%s: %s grew by %.2f%%, which is over the limit of %g%%",
				    entry->label, name, change.growth, limit);
	}
	return NULL;
}

/* Samples that are missing make every amount too small. */
static struct error *check_whole(const struct diff *diff, enum diff_side side)
{
	const struct recording *recording = diff->profiles[side]->recording;
	if (recording->is_incomplete)
		return error_create(
			"%s is cut short or damaged, so it cannot be held to the limit; "
			"record it again",
			diff_path(diff, side));
	double lost = (double)recording->lost_samples, taken = lost;
	vector_for_each(event, &recording->events)
		taken += (double)event->samples;
	if (lost > 0 && 100 * lost >= blinding_percent * taken)
		return error_create("%s lost %.1f%% of its samples, so it cannot be held to the "
				    "limit; record it again at a lower rate",
				    diff_path(diff, side), 100 * lost / taken);
	return NULL;
}

static bool has_types_in(const struct profile *profile, const char *binary_name)
{
	vector_for_each(site, &profile->sites)
		if ((*site)->type && strcmp((*site)->binary->identity->name, binary_name) == 0)
			return true;
	return false;
}

/* Whether the problem takes away types that the other side has in the binary of that name. */
static bool hides_types(const struct diff *diff, enum diff_side side,
			const struct profile_problem *problem)
{
	const char *name = problem->binary->identity->name;
	return has_types_in(diff->profiles[side == SIDE_OLD ? SIDE_NEW : SIDE_OLD], name) &&
	       !has_types_in(diff->profiles[side], name);
}

/* A type that cannot be seen has not shrunk. */
static struct error *check_sight(const struct diff *diff, enum diff_side side)
{
	const struct profile *profile = diff->profiles[side];
	bool has_types = false;
	vector_for_each(type, &diff->types)
		has_types |= (*type)->has_place[side];
	vector_for_each(problem, &profile->problems)
		if (counts_reach(problem->counts, profile->total, profile->events.count,
				 blinding_percent) &&
		    (problem->reason == REASON_CHANGED_BINARY || !has_types ||
		     hides_types(diff, side, problem)))
			return error_create("the types of %s cannot be held to the limit: %s",
					    diff_path(diff, side), problem->remedy);
	return NULL;
}

struct error *diff_check_growth(const struct diff *diff, double limit, double least_share)
{
	for (enum diff_side side = SIDE_OLD; side < SIDE_COUNT; side++) {
		TRY(check_whole(diff, side));
		TRY(check_sight(diff, side));
	}
	vector_for_each(type, &diff->types)
		TRY(check_entry(diff, *type, limit, diff->is_of_named_type ? 0 : least_share));
	return diff->is_of_named_type ? NULL : check_entry(diff, &diff->total, limit, 0);
}
