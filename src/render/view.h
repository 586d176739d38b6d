/* The options that all views share. Zeroed, they give what `dtprof report` prints. */
#pragma once

#include "profile/names.h"
#include "render/sheet.h"

struct view_options {
	size_t event;	 /* the leading one, which gives the order and the heat */
	bool only_event; /* no columns for the others */
	bool hides_percent, shows_samples, shows_period;
	double percent_limit; /* of a table: leaves out rows below this share of all samples */
	bool shows_library;   /* a site's innermost line, even where that is not the user's own */

	enum fold_state fold;	 /* for every row; by default, what has hits is open */
	const struct map *folds; /* exceptions, from a row's identity to its fold_state; or null */

	/* Of the type view. Either of the last two leaves out holes and cache lines. */
	bool percent_is_global; /* a member's share is of all samples, not of its type's */
	bool sorts_by_heat;
	bool hides_cold;
};

/* Whether the row of that identity is open, where the view's own choice is `by_default`. */
static inline bool view_is_open(const struct view_options *options, uint64_t identity,
				bool by_default)
{
	uint64_t fold = (options->folds ? map_get(options->folds, identity) : 0) ?: options->fold;
	return fold == FOLD_NONE ? by_default : fold == FOLD_OPEN;
}
