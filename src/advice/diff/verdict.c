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

/* The value that Student's t passes as rarely as a normal variable passes `noise_deviations`. */
static double critical_t(size_t degrees_of_freedom)
{
	static const double quantiles[] = { 235.8, 19.21, 9.219, 6.620, 5.507,
					    4.904, 4.530, 4.277, 4.094, 3.957 };
	if (degrees_of_freedom <= ARRAY_SIZE(quantiles))
		return quantiles[degrees_of_freedom - 1];
	/* Abramowitz and Stegun 26.7.5, which is within 0.1% from here on. */
	double n = (double)degrees_of_freedom;
	return noise_deviations + (7.5 + (17.25 + 30.19 / n) / n) / n;
}

/* Sets the deviations. Returns the margin of Student's two-sample test, with a pooled variance. */
static double measure_spread(const struct diff *diff, const uint64_t *costs, struct change *change)
{
	double pooled_squares = 0, mean_factor = 0;
	for (enum diff_side side = SIDE_OLD; side < SIDE_COUNT; side++) {
		size_t count = diff->run_counts[side];
		double squares = 0;
		for (size_t i = 0; i < count; i++)
			squares += pow((double)costs[diff_first_run(diff, side) + i] -
					       change->amounts[side],
				       2);
		change->deviations[side] = count > 1 ? sqrt(squares / (double)(count - 1)) : 0;
		pooled_squares += squares;
		mean_factor += 1 / (double)count;
	}
	size_t freedom = diff->runs.count - SIDE_COUNT;
	return critical_t(freedom) * sqrt(pooled_squares / (double)freedom * mean_factor);
}

struct change diff_change(const struct diff *diff, const struct diff_entry *entry, size_t event)
{
	struct change change = { 0 };
	double variance = 0;
	for (enum diff_side side = SIDE_OLD; side < SIDE_COUNT; side++) {
		const struct counts *counts = &entry->counts[side][event];
		const struct counts *total = &diff->total.counts[side][event];
		change.amounts[side] = diff_mean(diff, entry, side, event);
		change.shares[side] = counts_percent(counts, total);
		variance += variance_of(counts, total) / pow((double)diff->run_counts[side], 2);
	}
	bool is_exact = diff->events.items[event].is_exact;
	change.margin = is_exact ? 0 : noise_deviations * sqrt(variance);
	/* A few runs can agree by luck, so the error of sampling stays as a floor. */
	if (diff_has_spread(diff))
		change.margin = fmax(change.margin,
				     measure_spread(diff, diff_costs(diff, entry, event), &change));

	double old = change.amounts[SIDE_OLD];
	double difference = change.amounts[SIDE_NEW] - old;
	if (difference != 0)
		change.growth = old > 0 ? 100 * difference / old : INFINITY;
	change.is_noise = change.margin > 0 && fabs(difference) <= change.margin;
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
static struct error *check_whole(const struct diff_run *run)
{
	const struct recording *recording = run->profile->recording;
	if (recording->is_incomplete)
		return error_create(
			"%s is cut short or damaged, so it cannot be held to the limit; "
			"record it again",
			diff_run_path(run));
	double lost = (double)recording->lost_samples, taken = lost;
	vector_for_each(event, &recording->events)
		taken += (double)event->samples;
	if (lost > 0 && 100 * lost >= blinding_percent * taken)
		return error_create("%s lost %.1f%% of its samples, so it cannot be held to the "
				    "limit; record it again at a lower rate",
				    diff_run_path(run), 100 * lost / taken);
	return NULL;
}

static bool has_types_in(const struct profile *profile, const char *binary_name)
{
	vector_for_each(site, &profile->sites)
		if ((*site)->type && strcmp((*site)->binary->identity->name, binary_name) == 0)
			return true;
	return false;
}

/* Whether the problem takes away types that another run has in the binary of that name. */
static bool hides_types(const struct diff *diff, const struct profile *profile,
			const struct profile_problem *problem)
{
	const char *name = problem->binary->identity->name;
	if (has_types_in(profile, name))
		return false;
	vector_for_each(run, &diff->runs)
		if (has_types_in(run->profile, name))
			return true;
	return false;
}

/* A type that cannot be seen has not shrunk. */
static struct error *check_sight(const struct diff *diff, const struct diff_run *run)
{
	const struct profile *profile = run->profile;
	vector_for_each(problem, &profile->problems)
		if (counts_reach(problem->counts, profile->total, profile->events.count,
				 blinding_percent) &&
		    (problem->reason == REASON_CHANGED_BINARY || !run->has_types ||
		     hides_types(diff, profile, problem)))
			return error_create("the types of %s cannot be held to the limit: %s",
					    diff_run_path(run), problem->remedy);
	return NULL;
}

struct error *diff_check_growth(const struct diff *diff, double limit, double least_share)
{
	vector_for_each(run, &diff->runs) {
		TRY(check_whole(run));
		TRY(check_sight(diff, run));
	}
	vector_for_each(type, &diff->types)
		TRY(check_entry(diff, *type, limit, diff->is_of_named_type ? 0 : least_share));
	return diff->is_of_named_type ? NULL : check_entry(diff, &diff->total, limit, 0);
}
