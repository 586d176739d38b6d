/* Folding and unfolding a page's rows. */
#pragma once

#include "tui/page.h"

bool folds_hide_rows(const struct page *page);
/* Builds the sheet again, so `row` is gone afterwards. */
void folds_set(struct page *page, const struct sheet_row *row, enum fold_state fold);
/* Of the selected row; if that has nothing to unfold, folds what it is in. */
void folds_toggle(struct page *page);
void folds_cycle_all(struct page *page);
/* Goes to a row of the page's wholly unfolded sheet, and unfolds only what hides it. */
void folds_reveal(struct page *page, const struct sheet *unfolded, size_t number);
