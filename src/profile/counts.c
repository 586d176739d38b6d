#include "profile/counts.h"

void counts_add(struct counts *sums, const struct counts *added, size_t event_count)
{
	for (const struct counts *end = added + event_count; added < end; added++, sums++) {
		sums->samples += added->samples;
		sums->period += added->period;
		sums->weight += added->weight;
		sums->cost += added->cost;
		sums->reads += added->reads;
		sums->writes += added->writes;
		sums->guessed += added->guessed;
		for (size_t level = 0; level < LEVEL_COUNT; level++)
			sums->levels[level] += added->levels[level];
	}
}

void counts_subtract(struct counts *sums, const struct counts *part, size_t event_count)
{
	for (const struct counts *end = part + event_count; part < end; part++, sums++) {
		sums->samples -= part->samples;
		sums->period -= part->period;
		sums->weight -= part->weight;
		sums->cost -= part->cost;
		sums->reads -= part->reads;
		sums->writes -= part->writes;
		sums->guessed -= part->guessed;
		for (size_t level = 0; level < LEVEL_COUNT; level++)
			sums->levels[level] -= part->levels[level];
	}
}

bool counts_are_empty(const struct counts *counts, size_t event_count)
{
	for (size_t event = 0; counts && event < event_count; event++)
		if (counts[event].samples)
			return false;
	return true;
}

static int compare_event(const struct counts *left, const struct counts *right, size_t event)
{
	return COMPARE(right ? right[event].cost : 0, left ? left[event].cost : 0);
}

int counts_compare(const struct counts *left, const struct counts *right, size_t event_count,
		   size_t leading)
{
	int order = compare_event(left, right, leading);
	for (size_t event = 0; !order && event < event_count; event++)
		order = compare_event(left, right, event);
	return order;
}

double counts_percent(const struct counts *part, const struct counts *whole)
{
	return whole->cost ? 100.0 * (double)part->cost / (double)whole->cost : 0;
}

bool counts_reach(const struct counts *part, const struct counts *whole, size_t event_count,
		  double percent)
{
	for (size_t event = 0; event < event_count; event++)
		if (counts_percent(&part[event], &whole[event]) >= percent)
			return true;
	return false;
}

uint64_t counts_mean_latency(const struct counts *counts)
{
	return counts->samples ? (counts->weight + counts->samples / 2) / counts->samples : 0;
}
