#include "tui/keyboard.h"

#include <curses.h>
#include <errno.h>

#include "tui/bindings.h"

enum { ASCII_DELETE = 0x7f };

void keyboard_deinit(struct keyboard *keyboard)
{
	vector_deinit(&keyboard->pending);
}

static struct key_press read_mouse(void)
{
	MEVENT event;
	if (getmouse(&event) != OK)
		return (struct key_press){ .key = KEY_MOUSE };
	int key = event.bstate & BUTTON4_PRESSED   ? KEY_WHEEL_UP
		  : event.bstate & BUTTON5_PRESSED ? KEY_WHEEL_DOWN
		  : event.bstate & BUTTON1_PRESSED ? KEY_CLICK
						   : KEY_MOUSE;
	return (struct key_press){ key, event.y };
}

/* Terminals differ in what they send for Enter and Backspace. */
static struct key_press press_of(int key)
{
	if (key == KEY_MOUSE)
		return read_mouse();
	if (key == '\n' || key == KEY_ENTER)
		key = '\r';
	if (key == ASCII_DELETE || key == KEY_CONTROL('H'))
		key = KEY_BACKSPACE;
	return (struct key_press){ .key = key };
}

struct key_press keyboard_read(struct keyboard *keyboard)
{
	if (keyboard->next < keyboard->pending.count)
		return keyboard->pending.items[keyboard->next++];
	keyboard->next = keyboard->pending.count = 0;
	int key;
	do {
		errno = 0;
		key = getch();
	} while (key == ERR && errno == EINTR);
	return press_of(key == ERR ? KEY_HANGUP : key);
}

bool keyboard_asks_to_stop(struct keyboard *keyboard)
{
	nodelay(stdscr, true);
	int key;
	while ((key = getch()) != ERR && key != KEY_ESCAPE) {
		vector_push(&keyboard->pending, press_of(key));
		if (key == 'q')
			break;
	}
	nodelay(stdscr, false);
	return key != ERR;
}
