/* Keeps the viewer on the newest profile of `dtprof top`. */
#pragma once

#include "tui/page.h"

/* Takes a new profile if one is due and the view is not frozen. True if the screen is outdated. */
bool follow_poll(struct viewer *viewer);
void follow_toggle_freeze(struct viewer *viewer);
