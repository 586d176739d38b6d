/* Keys map to named requests. The help and the hints come from the same table. */
#pragma once

#include "base/text.h"

enum request {
	REQUEST_NONE,
	REQUEST_UP,
	REQUEST_DOWN,
	REQUEST_PAGE_UP,
	REQUEST_PAGE_DOWN,
	REQUEST_FIRST,
	REQUEST_LAST,
	REQUEST_SCROLL_LEFT,
	REQUEST_SCROLL_RIGHT,
	REQUEST_HOTTEST,
	REQUEST_NEXT_HOTTEST,
	REQUEST_PREVIOUS_HOTTEST,
	REQUEST_OPEN,
	REQUEST_BACK,
	REQUEST_OPEN_CODE,
	REQUEST_OPEN_ACCESS,
	REQUEST_OPEN_TYPE,
	REQUEST_SEARCH,
	REQUEST_NEXT_MATCH,
	REQUEST_PREVIOUS_MATCH,
	REQUEST_FOLD,
	REQUEST_FOLD_ALL,
	REQUEST_CYCLE_FIGURE,
	REQUEST_CYCLE_MODE,
	REQUEST_NEXT_EVENT,
	REQUEST_TOGGLE_ORDER,
	REQUEST_TOGGLE_COLD,
	REQUEST_TOGGLE_MAP,
	REQUEST_TOGGLE_LIBRARY,
	REQUEST_TOGGLE_SOURCE,
	REQUEST_TOGGLE_LINE_NUMBERS,
	REQUEST_TOGGLE_TYPES,
	REQUEST_TOGGLE_MINMAX,
	REQUEST_TOGGLE_ARROWS,
	REQUEST_TOGGLE_OFFSETS,
	REQUEST_SUMMARY,
	REQUEST_HISTORY,
	REQUEST_FREEZE,
	REQUEST_PRINT,
	REQUEST_REDRAW,
	REQUEST_HELP,
	REQUEST_QUIT,
};

/* The pages where a key works. */
enum scope {
	SCOPE_TABLE = 1 << 0,
	SCOPE_MEMBERS = 1 << 1,
	SCOPE_SITES = 1 << 2,
	SCOPE_CODE = 1 << 3,
	SCOPE_TEXT = 1 << 4,
	SCOPE_HISTORY = 1 << 5,
	SCOPE_LIVE = 1 << 6, /* any page of `dtprof top` */
	SCOPE_FIGURES = SCOPE_TABLE | SCOPE_MEMBERS | SCOPE_SITES | SCOPE_CODE,
	SCOPE_ALL = SCOPE_FIGURES | SCOPE_TEXT | SCOPE_HISTORY,
};

enum { KEY_ESCAPE = 27, MAX_KEYS_A_BINDING = 3 };
#define KEY_CONTROL(letter) ((letter)&0x1f)

struct binding {
	int keys[MAX_KEYS_A_BINDING]; /* as getch() gives them; 0 for none */
	enum request request;	      /* REQUEST_NONE ends the table */
	enum scope scope;
	const char *help;
	const char *hint; /* a word for the status line, or null */
};

extern const struct binding bindings[];

enum request binding_request(int key, enum scope scope);
/* Appends a name such as "PgDn" or "Ctrl-L". */
void binding_append_key(struct text *text, int key);
