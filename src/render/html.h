/* The parts of the HTML page that its files share. Private to this room. */
#pragma once

#include "render/report.h"

/* Takes any bytes, and writes them as text that is safe in an element or a quoted attribute. */
void html_print_text(FILE *stream, const char *text);
/* Writes the `--heat` property, from which the style sheet makes a colour. */
void html_print_heat(FILE *stream, double percent);
/* Writes the id of a member's row. */
void html_print_anchor(FILE *stream, const struct profile_type *type,
		       const struct member_node *node);

/* The type's bytes, with one bar a cache line. */
void html_print_heat_map(FILE *stream, const struct profile *profile,
			 const struct profile_type *type);
