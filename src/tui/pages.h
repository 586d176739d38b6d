/* The kinds of page. Each function shows a new one, or says why it cannot. */
#pragma once

#include "tui/page.h"

/* The table of the viewer's start. */
MUST_USE struct error *table_page_open(struct viewer *viewer);

/* With the cursor on the hottest member. */
void members_page_open(struct viewer *viewer, const struct profile_type *type);
/* With the cursor on the member that is accessed, even if its type has no samples. */
void members_page_open_access(struct viewer *viewer, const struct type_table *table,
			      const struct access *access);

/* Of a row of `parent`, whose class has `list_sites`. */
void sites_page_open(struct page *parent, const struct sheet_row *row, const char *subject);

/* With the cursor at the site. False if the page was not opened. */
bool code_page_open_site(struct viewer *viewer, const struct profile_site *site);
/* Likewise at the owner's call, if the site has one. */
void code_page_open_owner(struct viewer *viewer, const struct profile_site *site);

void history_page_open(struct viewer *viewer);
void help_page_open(struct viewer *viewer);
void summary_page_open(struct viewer *viewer);
