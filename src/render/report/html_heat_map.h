/* A type's bytes in HTML, with one bar a cache line. */
#pragma once

#include <stdio.h>

#include "profile/profile.h"

void html_print_heat_map(FILE *stream, const struct profile *profile,
			 const struct profile_type *type);
