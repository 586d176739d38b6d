/* Prose, broken into lines that fit a terminal. */
#pragma once

#include <stdio.h>

/* Takes any bytes. The first line starts with `lead`, and the others are indented as far. */
void paragraph_print(FILE *stream, const char *lead, const char *text);
