/*
 * Owns the terminal while the viewer runs, and gives it back however the process ends. There is one
 * terminal and signal handlers take no argument, so its state is the file's own.
 */
#pragma once

#include <stdbool.h>

/* Whether standard output is a terminal that can move its cursor, and keys can be read. */
bool terminal_is_usable(void);

/* Until terminal_close(), messages on standard error are held back. False if it cannot be had. */
bool terminal_open(void);
void terminal_close(void);
/* Whether the open terminal has hung up. */
bool terminal_is_lost(void);

/* Whether the locale's encoding is UTF-8. */
bool terminal_is_unicode(void);
