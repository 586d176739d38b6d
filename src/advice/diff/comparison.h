/* Two profiles side by side, by the names of types and members, so that layouts may differ. */
#pragma once

#include "profile/profile.h"

enum diff_side { SIDE_OLD, SIDE_NEW, SIDE_COUNT };

struct diff_event {
	const char *name;
	size_t numbers[SIDE_COUNT]; /* in each profile's events */
	bool is_exact;		    /* simulated on both sides */
};

typedef VECTOR(struct diff_entry *) diff_entry_list;

/* The total, a type, a member or a reason. */
struct diff_entry {
	const char *name;		   /* of a member: its path, or empty for no one member */
	const char *variable, *label;	   /* of a type: as in the profile */
	struct counts *counts[SIDE_COUNT]; /* for each of the diff's events */
	bool has_place[SIDE_COUNT];	   /* it is there, so its offset and size are known */
	const struct profile_type *hottest[SIDE_COUNT]; /* of the types of its name; or null */
	uint64_t offsets[SIDE_COUNT], sizes[SIDE_COUNT];
	diff_entry_list members;
};

struct diff {
	const struct profile *profiles[SIDE_COUNT];
	VECTOR(struct diff_event) events; /* those that both have */
	struct diff_entry total;
	diff_entry_list types, reasons;
	bool is_of_named_type; /* then it has no reasons */
	struct arena arena;
};

/* `type_name` is null for all types. The diff needs diff_deinit() even after a failure. */
MUST_USE struct error *diff_init(struct diff *diff, struct profile *old, struct profile *new,
				 const char *type_name);
void diff_deinit(struct diff *diff);

/* Puts the largest changes of that event first. At the start, that is the first event. */
void diff_sort(struct diff *diff, size_t event);

static inline const char *diff_path(const struct diff *diff, enum diff_side side)
{
	return diff->profiles[side]->options.recording.paths[0];
}
