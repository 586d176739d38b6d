/* Keys and mouse events, in the order in which they came. A zeroed keyboard is ready. */
#pragma once

#include <stdbool.h>

#include "base/vector.h"

/* Beyond the codes of ncurses. */
enum { KEY_HANGUP = 0x10000, KEY_IGNORED, KEY_TIMEOUT, KEY_WHEEL_UP, KEY_WHEEL_DOWN, KEY_CLICK };

struct key_press {
	int key;
	int line; /* of a click */
};

struct keyboard {
	VECTOR(struct key_press) pending; /* typed during an analysis */
	size_t next;
};

void keyboard_deinit(struct keyboard *keyboard);
/* Waits for a key. */
struct key_press keyboard_read(struct keyboard *keyboard);
/* Likewise, but gives KEY_TIMEOUT after that long. */
struct key_press keyboard_read_within(struct keyboard *keyboard, int milliseconds);
/* Whether Esc or q has been typed. It does not wait, and keeps all keys but that Esc. */
bool keyboard_asks_to_stop(struct keyboard *keyboard);
