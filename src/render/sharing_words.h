/* What the text and the JSON of a finding share. The words may hold any bytes. */
#pragma once

#include "advice/sharing.h"

/* Takes null too. */
const char *sharing_type_name(const struct profile_type *type);
/* Of all samples, from 0 to 100. */
double sharing_percent(const struct sharing *sharing, const struct finding *finding);
void sharing_describe_remedy(const struct sharing *sharing, const struct finding *finding,
			     struct text *text);
