#include "tui/folds.h"

bool folds_hide_rows(const struct page *page)
{
	vector_for_each(row, &page->sheet.rows)
		if (row->fold == FOLD_CLOSED)
			return true;
	return false;
}

void folds_set(struct page *page, const struct sheet_row *row, enum fold_state fold)
{
	map_put(&page->folds, row->identity, fold);
	page_invalidate(page);
	page_refresh(page);
}

void folds_toggle(struct page *page)
{
	const struct sheet_row *row = page_selected(page);
	size_t number = page->cursor;
	if (row && row->fold == FOLD_NONE) {
		unsigned depth = row->depth + (row->kind == ROW_CLOSE);
		while (number && !(row->fold == FOLD_OPEN && row->depth < depth))
			row = &page->sheet.rows.items[--number];
		row = row->fold == FOLD_OPEN && row->depth < depth ? row : NULL;
	}
	if (!row) {
		viewer_say(page->viewer, "Nothing to fold or unfold here");
		return;
	}
	page->cursor = number;
	folds_set(page, row, row->fold == FOLD_OPEN ? FOLD_CLOSED : FOLD_OPEN);
}

void folds_cycle_all(struct page *page)
{
	static const char *const outcomes[] = { [FOLD_NONE] = "What has hits is unfolded",
						[FOLD_OPEN] = "All is unfolded",
						[FOLD_CLOSED] = "All is folded" };
	bool has_closed = folds_hide_rows(page);
	page->fold = page->fold == FOLD_CLOSED		     ? FOLD_NONE
		     : page->fold == FOLD_NONE && has_closed ? FOLD_OPEN
							     : FOLD_CLOSED;
	map_deinit(&page->folds);
	page_invalidate(page);
	viewer_say(page->viewer, "%s", outcomes[page->fold]);
}

static const struct sheet_row *run_around(const struct page *page, uint64_t offset)
{
	const struct sheet_row *run = NULL;
	vector_for_each(row, &page->sheet.rows)
		if (row->kind == ROW_COLD && offset >= row->offset &&
		    offset - row->offset <= row->size)
			run = row;
	return run;
}

void folds_reveal(struct page *page, const struct sheet *unfolded, size_t number)
{
	const struct sheet_row *wanted = &unfolded->rows.items[number];
	for (unsigned depth = wanted->depth; depth && number--;) {
		const struct sheet_row *row = &unfolded->rows.items[number];
		if (row->fold == FOLD_OPEN && row->depth < depth) {
			map_put(&page->folds, row->identity, FOLD_OPEN);
			depth = row->depth;
		}
	}
	page_invalidate(page);
	page_refresh(page);
	for (;;) {
		page_jump(page, page_find(&page->sheet, wanted));
		const struct sheet_row *run = run_around(page, wanted->offset);
		if (!run || page_selected(page)->identity == wanted->identity)
			return;
		folds_set(page, run, FOLD_OPEN);
	}
}
