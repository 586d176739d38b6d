/* Escaped text, heat and anchors, for the parts of the HTML page. */
#pragma once

#include <stdio.h>

#include "profile/profile.h"

/* Takes any bytes, and writes them as text that is safe in an element or a quoted attribute. */
void html_print_text(FILE *stream, const char *text);
/* Writes the `--heat` property, from which the style sheet makes a colour. */
void html_print_heat(FILE *stream, double percent);
/* Writes the id of a member's row. */
void html_print_anchor(FILE *stream, const struct profile_type *type,
		       const struct member_node *node);
