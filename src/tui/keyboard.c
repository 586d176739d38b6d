#include "tui/keyboard.h"

#include <curses.h>
#include <errno.h>

#include "tui/bindings.h"
#include "tui/terminal.h"

enum { ASCII_DELETE = 0x7f };

void keyboard_deinit(struct keyboard *keyboard)
{
	vector_deinit(&keyboard->pending);
}

static struct key_press read_mouse(void)
{
	MEVENT event;
	if (getmouse(&event) != OK)
		return (struct key_press){ .key = KEY_IGNORED };
	int key = event.bstate & BUTTON4_PRESSED   ? KEY_WHEEL_UP
		  : event.bstate & BUTTON5_PRESSED ? KEY_WHEEL_DOWN
		  : event.bstate & BUTTON1_PRESSED ? KEY_CLICK
						   : KEY_IGNORED;
	return (struct key_press){ key, event.y };
}

static int key_at_hand(void)
{
	nodelay(stdscr, true);
	int key = getch();
	nodelay(stdscr, false);
	return key;
}

/* A sequence that terminfo does not list must not count as Esc and a few letters. */
static int read_after_escape(void)
{
	int key = key_at_hand();
	if (key != '[' && key != 'O') {
		if (key != ERR)
			ungetch(key);
		return KEY_ESCAPE;
	}
	do
		key = key_at_hand();
	while (key >= ' ' && key < '@');
	/* Arrows come in another form after Ctrl-Z, and with Ctrl or Alt. */
	static const int keys[] = { KEY_UP,	 KEY_DOWN, KEY_RIGHT,	KEY_LEFT,
				    KEY_IGNORED, KEY_END,  KEY_IGNORED, KEY_HOME };
	return key >= 'A' && key <= 'H' ? keys[key - 'A'] : KEY_IGNORED;
}

/* Terminals differ in what they send for Enter and Backspace. */
static struct key_press press_of(int key)
{
	if (key == KEY_MOUSE)
		return read_mouse();
	if (key == KEY_ESCAPE)
		key = read_after_escape();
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
	errno = 0;
	int key = getch();
	/* A signal, or a broken mouse report, makes getch() fail too. */
	if (key == ERR)
		key = errno == EIO || terminal_is_lost() ? KEY_HANGUP : KEY_IGNORED;
	return press_of(key);
}

struct key_press keyboard_read_within(struct keyboard *keyboard, int milliseconds)
{
	if (keyboard->next < keyboard->pending.count)
		return keyboard_read(keyboard);
	timeout(milliseconds);
	int key = getch();
	timeout(-1);
	return press_of(key != ERR ? key : terminal_is_lost() ? KEY_HANGUP : KEY_TIMEOUT);
}

bool keyboard_asks_to_stop(struct keyboard *keyboard)
{
	for (int key; (key = key_at_hand()) != ERR;) {
		struct key_press press = press_of(key);
		if (press.key != KEY_ESCAPE)
			vector_push(&keyboard->pending, press);
		if (press.key == KEY_ESCAPE || press.key == 'q')
			return true;
	}
	return false;
}
