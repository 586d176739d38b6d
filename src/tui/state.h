/* What the viewer's pages share. Private to this room. */
#pragma once

#include "tui/bindings.h"
#include "tui/canvas.h"
#include "tui/keyboard.h"
#include "tui/start.h"

/* An access whose member is to be shown. */
struct member_link {
	const struct type_table *table;
	const struct access *access; /* null for no link */
};

/* How the view follows the samples. */
enum pace { PACE_RECORDED, PACE_LIVE, PACE_UPDATING, PACE_IDLE, PACE_FROZEN, PACE_ENDED };

struct viewer {
	const struct profile *profile;
	const struct viewer_start *start;
	struct canvas canvas;
	struct keyboard keyboard;
	struct annotator annotator;
	struct view_options view;
	struct code_options code;
	bool hides_map, hides_arrows;
	VECTOR(struct page *) pages; /* a stack; the last is shown. Empty until there are samples */
	struct text search;	     /* printable */
	struct text message;	     /* for the status line, until the next key */
	int64_t next_progress;	     /* in milliseconds */
	struct member_link link;     /* set by a page, and followed once the key is handled */
	enum pace pace;
	bool is_done;
};

static inline struct page *viewer_page(const struct viewer *viewer)
{
	return *vector_last(&viewer->pages);
}

/* Sets the link to the site's member, or says why it has none. */
void viewer_link_site(struct viewer *viewer, const struct profile_site *site);

/* Holds back the line of progress for a moment, in which most analyses end. */
void viewer_delay_progress(struct viewer *viewer);
/* The scope of the keys that work on a page of that class. */
enum scope viewer_scope(const struct viewer *viewer, enum scope of_page);

void viewer_say(struct viewer *viewer, const char *format, ...) PRINTF_LIKE(2);
/* Shows and destroys the error, if there is one. Returns whether there was. */
bool viewer_say_error(struct viewer *viewer, struct error *error);
