/* Each hot type's share of the samples over time. */
#pragma once

#include "render/view.h"

/* More strips than these do not fit on a screen, and colder types have too few samples. */
enum { MAX_STRIPS = 16 };

struct strip {
	const struct profile_type *type; /* null for all the samples */
	double percent;			 /* over the whole time */
	double peak;			 /* the largest of `values` */
	double values[HISTORY_SLICES];	 /* percent of the slice; for all, of the highest rate */
};

struct strips {
	size_t slice_count; /* 0 if the samples have no times */
	/* Where each starts and the last ends, in percent of the time, as --time counts. */
	double borders[HISTORY_SLICES + 1];
	size_t slice_of[HISTORY_SLICES]; /* for each of the history's own */
	size_t count;
	struct strip types[MAX_STRIPS], all;
};

/* For the types with the largest share of that event. `types` may be null, for all. */
void strips_init(struct strips *strips, const struct profile *profile, const type_list *types,
		 size_t event);
/* Says how long the time is, and how to read the strips. */
void strips_describe(const struct profile *profile, struct text *text);

/*
 * Fills an empty sheet for a screen of that width. A type's row has its `identity`, and a `number`
 * in the profile's `types`.
 */
void history_view_build(struct sheet *sheet, const struct profile *profile,
			const struct view_options *options, size_t width, bool is_ascii);
