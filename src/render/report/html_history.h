/* The strips of the hottest types, in the HTML page. */
#pragma once

#include "render/report/contents.h"

/* Prints nothing if the samples have no times. */
void html_print_history(FILE *stream, const struct report *report);
