#include "profile/profile.h"

#include "base/memory.h"

bool site_is_guessed(const struct profile_site *site)
{
	return site->reason == REASON_NONE && site->access->is_guessed;
}

struct counts *profile_new_counts(struct profile *profile)
{
	return ARENA_NEW(&profile->arena, struct counts, profile->events.count);
}

void profile_count_hit(const struct profile *profile, const struct profile_hit *hit,
		       struct counts *counts)
{
	const struct hit *recorded = hit->recorded;
	struct counts *sums = &counts[hit->event];
	sums->samples += recorded->samples;
	sums->period += recorded->period;
	sums->weight += recorded->weight;
	/* A sample with no latency, or no period, costs 1. */
	bool is_weighted = profile->events.items[hit->event].is_weighted;
	sums->cost += MAX(is_weighted ? recorded->weight : recorded->period, recorded->samples);
	sums->levels[data_source_level(recorded->context.data_source)] += recorded->samples;
	if (site_is_guessed(hit->site))
		sums->guessed += recorded->samples;

	enum access_kind kind = hit->site->access ? hit->site->access->kind : ACCESS_NONE;
	if (kind != ACCESS_READ_WRITE)
		kind = kind ?: data_source_access(recorded->context.data_source);
	if (kind & ACCESS_WRITE)
		sums->writes += recorded->samples;
	else if (kind)
		sums->reads += recorded->samples;
}

void profile_options_complete(struct profile_options *options)
{
	struct recording_options *recording = &options->recording;
	recording->context_fields |= selection_context_fields(&options->selection);
	recording->wants_callers = !options->selection.ignores_owners && !options->skips_analysis;
	recording->vmlinux = options->analysis.vmlinux;
	recording->symfs = options->analysis.symfs;
	recording->debug_dir = options->analysis.debug_dir;
}

bool profile_takes(const struct profile *profile, event_index event, const struct context *context)
{
	return profile->event_numbers[event] != EVENT_LEFT_OUT &&
	       selection_takes_context(&profile->options.selection, profile->recording, context);
}

void profile_destroy(struct profile *profile)
{
	if (!profile)
		return;
	vector_for_each(type, &profile->types)
		vector_deinit(&(*type)->sites);
	vector_for_each(type, &profile->gathered_types) {
		vector_deinit(&(*type)->sites);
		vector_deinit(&(*type)->hosts);
	}
	vector_deinit(&profile->gathered_types);
	vector_deinit(&profile->events);
	vector_deinit(&profile->types);
	vector_deinit(&profile->sites);
	vector_deinit(&profile->hits);
	vector_deinit(&profile->problems);
	map_deinit(&profile->sites_by_place);
	map_deinit(&profile->types_by_identity);
	map_deinit(&profile->owners);
	arena_deinit(&profile->arena);
	if (profile->owns_sources) {
		analyses_deinit(profile->analyses);
		recording_deinit(profile->recording);
		free(profile->analyses);
		free(profile->recording);
	}
	free(profile);
}
