/* What `dtprof layout` prints. */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "advice/layout/ranking.h"

void layout_view_print_proposals(const struct layout *layout, FILE *stream, bool has_color);
void layout_view_print_ranking(const struct layout *layout, FILE *stream, bool has_color);
json_t *layout_view_json(const struct layout *layout);
/* One row for each member of each type. */
void layout_view_print_csv(const struct layout *layout, FILE *stream);
