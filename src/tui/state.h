/* What the viewer's pages share. Private to this room. */
#pragma once

#include "tui/keyboard.h"
#include "tui/page.h"
#include "tui/viewer.h"

struct viewer {
	const struct profile *profile;
	const struct viewer_start *start;
	struct canvas canvas;
	struct keyboard keyboard;
	struct annotator annotator;
	struct view_options view;
	struct code_options code;
	bool hides_map, hides_arrows;
	VECTOR(struct page *) pages; /* the way that the user came; the last is shown */
	struct text search;	     /* printable */
	struct text message;	     /* for the status line, until the next key */
	int64_t next_progress;	     /* in milliseconds */
	bool is_done;
};

static inline struct page *viewer_page(const struct viewer *viewer)
{
	return *vector_last(&viewer->pages);
}

/* Builds the page, and shows it. The viewer owns it. */
void viewer_push(struct viewer *viewer, struct page *page);
void viewer_pop(struct viewer *viewer);
/* After a change to what all pages are built from. */
void viewer_invalidate(struct viewer *viewer);
/* Flips such an option, and says what now holds. */
void viewer_toggle(struct viewer *viewer, bool *option, const char *if_set, const char *if_clear);

void viewer_say(struct viewer *viewer, const char *format, ...) PRINTF_LIKE(2);
/* Says and destroys the error, if there is one. Returns whether there was. */
bool viewer_say_error(struct viewer *viewer, struct error *error);
