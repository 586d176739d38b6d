/*
 * One of the viewer's views: a sheet, and the user's place in it. Each kind of page is a table of
 * callbacks, and a struct that starts with a `struct page`.
 */
#pragma once

#include "render/report/site_view.h"
#include "tui/bindings.h"
#include "tui/state.h"

/* All callbacks but `build` may be null. Those that draw analyse nothing. */
struct page_class {
	const char *name;
	enum scope scope;
	const char *legend; /* for the help, or null */
	void (*build)(struct page *page, const struct view_options *options);
	/* Returns false to leave the request to the viewer. `row` is null in an empty sheet. */
	bool (*handle)(struct page *page, enum request request, const struct sheet_row *row);
	/* Draws a row's left margin, in place of its heat bar. */
	void (*draw_margin)(const struct page *page, size_t row, struct stroke *stroke);
	int margin;
	/* Appends printable lines about the selected row, which are shown under the rows. */
	void (*describe)(const struct page *page, const struct sheet_row *row, struct text *text);
	int description_lines;
	/* Draws at the bottom, in up to `room` lines above `end`. Returns how many it took. */
	int (*draw_panel)(const struct page *page, int end, int room);
	/* Lists the sites behind a row. Counts that the profile does not have go in the arena. */
	void (*list_sites)(const struct page *page, const struct sheet_row *row,
			   struct arena *arena, site_share_list *sites);
	/* Moves to the viewer's new profile, while the old one is still valid. */
	struct error *(*follow)(struct page *page);
	void (*deinit)(struct page *page);
};

struct page {
	const struct page_class *class;
	struct viewer *viewer;
	struct sheet sheet;
	bool is_stale;	/* the sheet must be built before it is used */
	size_t width;	/* of the screen that it is built for */
	double hottest; /* the largest percentage in it, which has a full bar */
	struct map folds;
	enum fold_state fold;
	size_t cursor, top;	   /* the selected row, and the first on the screen */
	size_t left;		   /* the cells that are scrolled out of sight */
	bool wants_centering;	   /* if the cursor is off the screen, as after a jump */
	struct sheet_row selected; /* while there is no sheet; its cells are gone */
	int first_line, height;	   /* of the rows, as last drawn */
	size_t hidden_right;	   /* the most cells that a row lost, likewise */
};

/* `size` is that of the struct that starts with the page. */
void *page_create(const struct page_class *class, struct viewer *viewer, size_t size);
/* For a page that was never pushed. */
void page_destroy(struct page *page);

/* Frees the sheet, for example because options have changed. */
void page_invalidate(struct page *page);
/* Builds the sheet if need be, with the cursor on the same row as before, or the nearest. */
void page_refresh(struct page *page);

/* A sheet as the page would show it, for the caller to release. The page stays as it is. */
struct sheet page_build_copy(struct page *page);
/* A sheet with every row, for the caller to release. The page stays as it is. */
struct sheet page_build_unfolded(struct page *page);
/* As text, with what a narrow screen leaves out. */
void page_print(struct page *page, FILE *stream);

/* Moves any bytes from `line` to the end of a description, as one printable line. */
void page_describe_line(struct text *description, struct text *line);

/* Null in an empty sheet. */
const struct sheet_row *page_selected(const struct page *page);
void page_jump(struct page *page, size_t row);
/* A row of an earlier sheet; if it is gone, the last one that starts at or before its offset. */
size_t page_find(const struct sheet *sheet, const struct sheet_row *wanted);
/* Moves the rows under the cursor, as the mouse wheel does. */
void page_scroll(struct page *page, ptrdiff_t rows);
/* Sets `top` so that the cursor is among `height` rows. */
void page_reveal_cursor(struct page *page);
/* Moves the cursor or the rows. False for any other request. */
bool page_handle(struct page *page, enum request request);

/* Builds the page, and shows it. The viewer owns it. */
void viewer_push(struct viewer *viewer, struct page *page);
void viewer_pop(struct viewer *viewer);
/* Marks every page for rebuilding, after a shared option has changed. */
void viewer_invalidate(struct viewer *viewer);
/* Flips an option, rebuilds the pages, and shows the message for its new value. */
void viewer_toggle(struct viewer *viewer, bool *option, const char *if_set, const char *if_clear);
