#include "profile/events.h"

#include "base/memory.h"

/* Each row of a view has counts for every event. */
enum { MAX_EVENTS = 64 };

struct ranked_event {
	uint64_t rank;
	event_index index;
};

static struct error *explain_absence(const struct profile *profile)
{
	AUTO_TEXT names = { 0 };
	vector_for_each(event, &profile->recording->events)
		if (event->samples)
			text_append_format(&names, "%s%s", names.length ? ", " : "", event->name);
	const char *path = profile->options.recording.paths[0];
	if (!names.length)
		return error_create("%s has no samples; record for longer, or at a higher rate",
				    path);
	return error_create("%s has no samples of '%s'; its events are: %s", path,
			    profile->options.selection.events, text_string(&names));
}

static void note_latencies(struct profile *profile)
{
	vector_for_each(hit, &profile->recording->hits)
		if (hit->weight && profile->event_numbers[hit->event] != EVENT_LEFT_OUT)
			profile->events.items[profile->event_numbers[hit->event]].has_latency =
				true;
	vector_for_each(event, &profile->events)
		event->is_weighted =
			event->has_latency && profile->options.selection.weighting == WEIGHT_AUTO;
}

static struct error *check_cgroups(const struct profile *profile)
{
	bool is_served = !(profile->options.recording.context_fields & CONTEXT_CGROUP);
	vector_for_each(event, &profile->events)
		is_served |= event->recorded->has_cgroup;
	if (is_served)
		return NULL;
	return error_create("%s does not say which cgroup a sample is from. Record with `dtprof "
			    "record --all-cgroups`, or `perf record --all-cgroups`",
			    profile->options.recording.paths[0]);
}

struct error *events_choose(struct profile *profile)
{
	const struct recording *recording = profile->recording;
	AUTO_VECTOR(struct ranked_event) chosen = { 0 };
	profile->event_numbers = ARENA_NEW(&profile->arena, uint32_t, recording->events.count);
	bool has_samples = false;
	for (event_index i = 0; i < recording->events.count; i++) {
		const struct event *event = &recording->events.items[i];
		size_t rank;
		profile->event_numbers[i] = EVENT_LEFT_OUT;
		/* In a simulation, a count of none is a result. */
		if (!(event->samples || event->is_simulated) ||
		    !selection_takes_event(&profile->options.selection, event->name, &rank))
			continue;
		vector_push(&chosen, (struct ranked_event){ (uint64_t)rank << 32 | i, i });
		has_samples |= event->samples != 0;
	}
	if (!has_samples)
		return explain_absence(profile);
	if (chosen.count > MAX_EVENTS)
		return error_create("%s has %zu events, and a report takes %d; choose with --event",
				    profile->options.recording.paths[0], chosen.count, MAX_EVENTS);

	vector_sort_by_key(&chosen);
	vector_for_each(ranked, &chosen) {
		const struct event *event = &recording->events.items[ranked->index];
		profile->event_numbers[ranked->index] = (uint32_t)profile->events.count;
		vector_push(&profile->events,
			    (struct profile_event){
				    .name = event->name,
				    .recorded = event,
				    .is_timer = text_starts_with(event->name, "cpu-clock") ||
						text_starts_with(event->name, "task-clock"),
			    });
	}
	note_latencies(profile);
	return check_cgroups(profile);
}
