#include "tui/bindings.h"

#include <curses.h>

/* clang-format off */
#define OPEN_KEYS { '\r', KEY_RIGHT }

const struct binding bindings[] = {
	{ OPEN_KEYS, REQUEST_OPEN, SCOPE_TABLE, "open the row: its members, code or sites", "open" },
	{ OPEN_KEYS, REQUEST_OPEN, SCOPE_MEMBERS, "list the sites that touch the member", "sites" },
	{ OPEN_KEYS, REQUEST_OPEN, SCOPE_SITES, "show the code at the site, or at its owner's call", "code" },
	{ OPEN_KEYS, REQUEST_OPEN, SCOPE_CODE, "follow a jump or call, or open an access's type", "follow" },
	{ OPEN_KEYS, REQUEST_OPEN, SCOPE_HISTORY, "open the type's members", "open" },
	{ { KEY_ESCAPE, KEY_LEFT, KEY_BACKSPACE }, REQUEST_BACK, SCOPE_ALL, "go back", "back" },
	{ { 'f' }, REQUEST_FREEZE, SCOPE_LIVE, "freeze the view, or let it follow the samples again", "freeze" },
	{ { 'a' }, REQUEST_OPEN_CODE, SCOPE_TABLE | SCOPE_MEMBERS, "show the code of the row's hottest site", "code" },
	{ { 'A' }, REQUEST_OPEN_ACCESS, SCOPE_TABLE | SCOPE_MEMBERS | SCOPE_SITES, "show the access itself, not its owner's call", NULL },
	{ { 'y' }, REQUEST_OPEN_TYPE, SCOPE_TABLE, "open the type at the row's hottest site", NULL },
	{ { 'y' }, REQUEST_OPEN_TYPE, SCOPE_SITES | SCOPE_CODE, "open the type that the instruction touches", "type" },
	{ { 'e', '+' }, REQUEST_FOLD, SCOPE_MEMBERS, "fold or unfold the row", "fold" },
	{ { 'e', '+' }, REQUEST_FOLD, SCOPE_TABLE | SCOPE_CODE, "fold or unfold the row", NULL },
	{ { 'E' }, REQUEST_FOLD_ALL, SCOPE_TABLE | SCOPE_MEMBERS, "unfold all; again, fold all; again, as at first", NULL },
	{ { 's' }, REQUEST_TOGGLE_ORDER, SCOPE_MEMBERS, "sort by heat or by offset", "sort" },
	{ { 'z' }, REQUEST_TOGGLE_COLD, SCOPE_MEMBERS, "hide or show the members with no hits", NULL },
	{ { 'b' }, REQUEST_TOGGLE_MAP, SCOPE_MEMBERS, "hide or show the map of bytes", NULL },
	{ { 'z' }, REQUEST_TOGGLE_COLD, SCOPE_CODE, "hide or show the code that is far from any hit", NULL },
	{ { 's' }, REQUEST_TOGGLE_SOURCE, SCOPE_CODE, "hide or show the source", NULL },
	{ { 'l' }, REQUEST_TOGGLE_LIBRARY, SCOPE_SITES, "show or hide the library's inlined frames", "library" },
	{ { 'l' }, REQUEST_TOGGLE_LIBRARY, SCOPE_CODE, "show or hide the library's inlined frames", NULL },
	{ { 'k' }, REQUEST_TOGGLE_LINE_NUMBERS, SCOPE_CODE, "hide or show line numbers", NULL },
	{ { 'T' }, REQUEST_TOGGLE_TYPES, SCOPE_CODE, "hide or show data types", NULL },
	{ { 'c' }, REQUEST_TOGGLE_MINMAX, SCOPE_CODE, "show or hide minimum and maximum cycles", NULL },
	{ { 'j' }, REQUEST_TOGGLE_ARROWS, SCOPE_CODE, "hide or show jump arrows", NULL },
	{ { 'o' }, REQUEST_TOGGLE_OFFSETS, SCOPE_CODE, "show addresses or offsets", NULL },
	{ { 'H' }, REQUEST_HOTTEST, SCOPE_FIGURES, "go to the hottest row", NULL },
	{ { '\t' }, REQUEST_NEXT_HOTTEST, SCOPE_CODE, "go to the next hottest row", "next hot" },
	{ { '\t' }, REQUEST_NEXT_HOTTEST, SCOPE_FIGURES & ~SCOPE_CODE, "go to the next hottest row", NULL },
	{ { KEY_BTAB }, REQUEST_PREVIOUS_HOTTEST, SCOPE_FIGURES, "go to the next hotter row", NULL },
	{ { 't' }, REQUEST_CYCLE_FIGURE, SCOPE_FIGURES, "show percent, period or samples", NULL },
	{ { 'm' }, REQUEST_CYCLE_MODE, SCOPE_FIGURES, "percent of this view (block), of all (global), or raw", NULL },
	{ { 'v' }, REQUEST_NEXT_EVENT, SCOPE_FIGURES | SCOPE_HISTORY, "switch to the next event", NULL },
	{ { 'i' }, REQUEST_SUMMARY, SCOPE_FIGURES, "summary: events, missing files, samples with no type", NULL },
	{ { '/' }, REQUEST_SEARCH, SCOPE_ALL, "search; letter case counts only if you type a capital", "search" },
	{ { 'n' }, REQUEST_NEXT_MATCH, SCOPE_ALL, "go to the next match", NULL },
	{ { 'N' }, REQUEST_PREVIOUS_MATCH, SCOPE_ALL, "go to the previous match", NULL },
	{ { KEY_UP }, REQUEST_UP, SCOPE_ALL, "one row up; the mouse wheel scrolls too", NULL },
	{ { KEY_DOWN }, REQUEST_DOWN, SCOPE_ALL, "one row down", NULL },
	{ { KEY_PPAGE }, REQUEST_PAGE_UP, SCOPE_ALL, "one screen up", NULL },
	{ { KEY_NPAGE, ' ' }, REQUEST_PAGE_DOWN, SCOPE_ALL, "one screen down", NULL },
	{ { KEY_HOME, 'g' }, REQUEST_FIRST, SCOPE_ALL, "go to the first row", NULL },
	{ { KEY_END, 'G' }, REQUEST_LAST, SCOPE_ALL, "go to the last row", NULL },
	{ { '<', KEY_SLEFT }, REQUEST_SCROLL_LEFT, SCOPE_ALL, "scroll to the left", NULL },
	{ { '>', KEY_SRIGHT }, REQUEST_SCROLL_RIGHT, SCOPE_ALL, "scroll to the right", NULL },
	{ { 'P' }, REQUEST_PRINT, SCOPE_ALL, "print the view to a new file in the current folder", NULL },
	{ { KEY_CONTROL('L') }, REQUEST_REDRAW, SCOPE_ALL, "draw the screen again", NULL },
	{ { 'h', '?', KEY_F(1) }, REQUEST_HELP, SCOPE_ALL, "show this help, or leave it", NULL },
	{ { 'w' }, REQUEST_HISTORY, SCOPE_TABLE, "when: show each hot type's share over time", "when" },
	{ { 'w' }, REQUEST_HISTORY, SCOPE_MEMBERS | SCOPE_HISTORY, "when: show each hot type's share over time, or leave that", NULL },
	{ { 'q' }, REQUEST_QUIT, SCOPE_ALL, "quit", "quit" },
	{ { 0 }, REQUEST_NONE, 0, NULL, NULL },
};
/* clang-format on */

enum request binding_request(int key, enum scope scope)
{
	for (const struct binding *binding = bindings; binding->request; binding++)
		for (size_t i = 0; i < MAX_KEYS_A_BINDING && binding->keys[i]; i++)
			if (binding->keys[i] == key && (binding->scope & scope))
				return binding->request;
	return REQUEST_NONE;
}

void binding_append_key(struct text *text, int key)
{
	static const struct {
		int key;
		const char *name;
	} names[] = {
		{ '\r', "Enter" },
		{ '\t', "Tab" },
		{ ' ', "Space" },
		{ KEY_ESCAPE, "Esc" },
		{ KEY_UP, "Up" },
		{ KEY_DOWN, "Down" },
		{ KEY_LEFT, "Left" },
		{ KEY_RIGHT, "Right" },
		{ KEY_PPAGE, "PgUp" },
		{ KEY_NPAGE, "PgDn" },
		{ KEY_HOME, "Home" },
		{ KEY_END, "End" },
		{ KEY_BTAB, "Shift-Tab" },
		{ KEY_F(1), "F1" },
		{ KEY_SLEFT, "Shift-Left" },
		{ KEY_SRIGHT, "Shift-Right" },
		{ KEY_BACKSPACE, "Backspace" },
	};
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (names[i].key == key) {
			text_append(text, names[i].name);
			return;
		}
	if (key < ' ')
		text_append_format(text, "Ctrl-%c", key + '@');
	else
		text_append_format(text, "%c", key);
}
