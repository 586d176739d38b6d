/* The interactive viewer: types, their members, the sites that touch those, and the code. */
#pragma once

#include "tui/start.h"

/* Returns when the user quits. It needs terminal_is_usable(). */
MUST_USE struct error *viewer_run(const struct viewer_start *start);
