/* The views of a profile, as sheets. */
#pragma once

#include "render/view.h"

/* Each fills an empty sheet. */
void type_view_build(struct sheet *sheet, const struct profile *profile,
		     const struct profile_type *type, const struct view_options *options);
void overview_build(struct sheet *sheet, const struct profile *profile, const type_list *types,
		    const struct view_options *options);
void table_view_build(struct sheet *sheet, const struct table *table,
		      const struct view_options *options);

/* Fills an empty list with the sites behind a row of a type view, hottest by `event` first. */
void type_view_list_sites(const struct profile *profile, const struct profile_type *type,
			  const struct sheet_row *row, size_t event, site_list *sites);
/* The identity of the row for a member of the `record` of other rows, whether or not it has one. */
uint64_t type_view_member_identity(uint64_t record, uint32_t number);
