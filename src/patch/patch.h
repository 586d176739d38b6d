/* From the advice for a record to edits of the program's sources. */
#pragma once

#include "advice/layout/ranking.h"
#include "patch/edits.h"

struct patch_options {
	const char *kept;  /* names of members, with commas between; or null */
	const char *flags; /* for the compiler, with spaces between; or null */
};

/*
 * Proposes an order anew, around what the source holds in place, and adds the edits for it. There
 * are none if nothing is to be gained. What the user must know goes to standard error.
 */
MUST_USE struct error *patch_add(struct edits *edits, const struct layout *layout,
				 const struct layout_advice *advice,
				 const struct patch_options *options);
