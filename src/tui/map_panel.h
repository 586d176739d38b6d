/* A map of a type's bytes: a line for each cache line near the selected member. */
#pragma once

#include "tui/page.h"

/* Draws in up to `room` lines above `end`. Returns how many it took. */
int map_panel_draw(const struct viewer *viewer, const struct profile_type *type,
		   const struct sheet_row *selected, int end, int room);
