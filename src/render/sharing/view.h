/*
 * What `dtprof sharing` prints. Findings with less than `percent_limit` of the samples are left
 * out.
 */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "advice/sharing/findings.h"

void sharing_view_print(const struct sharing *sharing, double percent_limit, FILE *stream,
			bool has_color);
json_t *sharing_view_json(const struct sharing *sharing, double percent_limit);
/* One row for each member of each finding. */
void sharing_view_print_csv(const struct sharing *sharing, double percent_limit, FILE *stream);
