/* What the text and the JSON of a finding share. The words may hold any bytes. */
#pragma once

#include "advice/sharing/findings.h"

/* Takes null too. */
const char *sharing_type_name(const struct profile_type *type);
/* Of all samples, from 0 to 100. */
double sharing_percent(const struct sharing *sharing, const struct finding *finding);
void sharing_describe_remedy(const struct sharing *sharing, const struct finding *finding,
			     struct text *text);

/* The ends of a site's inline chain, leaving out system headers where it has anything else. */
struct own_source {
	const struct source_place *inner, *outer; /* both null if the line is unknown */
};

struct own_source sharing_own_source(const struct profile_site *site);
/* With a null place, the site's symbol. */
const char *sharing_function_name(const struct profile_site *site,
				  const struct source_place *place);
/* Appends "file.c:12", or nothing for a null place. */
void sharing_describe_place(const struct profile_site *site, const struct source_place *place,
			    struct text *text);

/* A sentence on why having no findings does not show that there is no contention; or null. */
const char *sharing_doubt(const struct sharing *sharing);
