/* The functions that have samples, in their own code or under their calls. */
#pragma once

#include "profile/profile.h"

struct hot_function {
	/* Its first site, or one at its call. It gives the binary, the facts and the name. */
	const struct profile_site *site;
	struct counts *counts;
};

typedef VECTOR(struct hot_function) function_list;

/*
 * Fills an empty list with the functions of that name, hottest first; with a null name, all. The
 * parameters, the scope and a compiler's suffix such as `.cold` may be left out. If there is none,
 * the error gives the nearest names.
 */
MUST_USE struct error *functions_find(struct profile *profile, const char *name,
				      function_list *functions);
