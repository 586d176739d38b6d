/* Reads, analyses and joins once, for a profile that owns its recording and its analyses. */
#pragma once

#include "profile/profile.h"

MUST_USE struct error *profile_create(const struct profile_options *options,
				      struct profile **profile);
