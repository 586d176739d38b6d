/*
 * Draws the current page: its title, notes and column titles, the rows that are in sight, a panel
 * about the selected row, and the status line. On a small screen the rows come first.
 */
#pragma once

#include "tui/page.h"

void screen_draw(struct viewer *viewer);
/* Replaces the status line, at once. With `is_prompt`, the cursor follows the text. */
void screen_draw_status(const struct viewer *viewer, const char *printable, bool is_prompt);
