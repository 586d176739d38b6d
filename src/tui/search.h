/* Finding text in the current page's rows. */
#pragma once

#include "tui/state.h"

/* The first match, or null. Letter case counts only if the search has a capital. */
const char *search_find(const char *line, const struct text *search);

/* Asks for the text, and goes to its first match from the cursor on. */
void search_prompt(struct viewer *viewer);
/* Goes to the next match, or with a `direction` of -1 the previous, around the ends. */
void search_again(struct viewer *viewer, int direction);
