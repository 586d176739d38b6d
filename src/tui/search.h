/* Finding text in the current page's rows. */
#pragma once

#include "tui/page.h"

/* Asks for the text, and goes to its first match from the cursor on. */
void search_prompt(struct viewer *viewer);
/* Goes to the next match, or with a `direction` of -1 the previous, around the ends. */
void search_again(struct viewer *viewer, int direction);
