/* Old and new profiles, matched by the names of types and members, so that layouts may differ. */
#pragma once

#include "profile/profile.h"

enum diff_side { SIDE_OLD, SIDE_NEW, SIDE_COUNT };

typedef VECTOR(struct profile *) profile_list;

/* One recording. */
struct diff_run {
	struct profile *profile;
	enum diff_side side;
	bool has_types; /* of those that were asked for */
};

struct diff_event {
	const char *name;
	size_t *numbers; /* for each run: in its profile's events */
	bool is_exact;	 /* simulated in every run */
	bool is_timer;
};

typedef VECTOR(struct diff_entry *) diff_entry_list;

/* The total, a type, a member or a reason. */
struct diff_entry {
	const char *name;		   /* of a member: its path, or empty for no one member */
	const char *variable, *label;	   /* of a type: as in the profile */
	struct counts *counts[SIDE_COUNT]; /* for each of the diff's events, summed over the runs */
	uint64_t *costs;		   /* of single runs: see diff_costs() */
	bool has_place[SIDE_COUNT];	   /* it is there, so its offset and size are known */
	const struct profile_type *hottest[SIDE_COUNT]; /* of the types of its name; or null */
	uint64_t offsets[SIDE_COUNT], sizes[SIDE_COUNT];
	diff_entry_list members;
};

struct diff {
	VECTOR(struct diff_run) runs; /* the old ones first */
	size_t run_counts[SIDE_COUNT];
	VECTOR(struct diff_event) events; /* those that all have */
	struct diff_entry total;
	diff_entry_list types, reasons;
	bool is_of_named_type; /* then it has no reasons */
	struct arena arena;
};

/* `type_name` is null for all types. The diff needs diff_deinit() even after a failure. */
MUST_USE struct error *diff_init(struct diff *diff, const profile_list sides[SIDE_COUNT],
				 const char *type_name);
void diff_deinit(struct diff *diff);

/* Puts the largest changes of that event first. At the start, that is the first event. */
void diff_sort(struct diff *diff, size_t event);

static inline const char *diff_run_path(const struct diff_run *run)
{
	return run->profile->options.recording.paths[0];
}

/* Whether a side has several runs, so that their spread is known. */
static inline bool diff_has_spread(const struct diff *diff)
{
	return diff->runs.count > SIDE_COUNT;
}

static inline size_t diff_first_run(const struct diff *diff, enum diff_side side)
{
	return side == SIDE_OLD ? 0 : diff->run_counts[SIDE_OLD];
}

/* The entry's cost in each run. */
static inline uint64_t *diff_costs(const struct diff *diff, const struct diff_entry *entry,
				   size_t event)
{
	return &entry->costs[event * diff->runs.count];
}

/* The entry's mean cost in a run of that side. */
static inline double diff_mean(const struct diff *diff, const struct diff_entry *entry,
			       enum diff_side side, size_t event)
{
	return (double)entry->counts[side][event].cost / (double)diff->run_counts[side];
}
