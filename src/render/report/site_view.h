/* The instructions behind a member or a table's row. */
#pragma once

#include "render/view.h"

/* A site, and those of its samples that are meant. */
struct site_share {
	const struct profile_site *site;
	const struct counts *counts;
};

typedef VECTOR(struct site_share) site_share_list;

/* Sorts the sites, whose lines were required, and fills an empty sheet with a row for each. */
void site_view_build(struct sheet *sheet, const struct profile *profile, const char *subject,
		     site_share_list *sites, const struct view_options *options);
