/* The macros that a stretch of source tests, as guesses at a build's -D options. */
#pragma once

#include "base/text.h"

/*
 * Appends " -DNAME" for each macro in the next #if or #elif of any kind, and moves `*at` past that
 * line. False if there is none before `end`.
 */
bool conditions_next(const char **at, const char *end, struct text *flags);
