#include "tui/terminal.h"

#include <curses.h>
#include <fcntl.h>
#include <langinfo.h>
#include <locale.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <term.h>
#include <termios.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"

/* Long enough for the rest of an arrow key's sequence, and too short to notice after Esc. */
enum { ESCAPE_DELAY_MILLISECONDS = 50 };

/* ncurses itself looks after SIGTSTP and SIGWINCH, and main() after SIGBUS. */
static const int FATAL_SIGNALS[] = { SIGHUP,  SIGINT,  SIGQUIT, SIGILL,	 SIGTRAP, SIGABRT,
				     SIGFPE,  SIGUSR1, SIGSEGV, SIGUSR2, SIGPIPE, SIGALRM,
				     SIGTERM, SIGXCPU, SIGXFSZ, SIGSYS };

static struct {
	SCREEN *screen;
	FILE *keyboard;
	struct termios modes;
	struct text farewell; /* what endwin() would send, which a signal handler may not call */
	int real_stderr;      /* -1 unless messages are held back */
	struct sigaction actions[ARRAY_SIZE(FATAL_SIGNALS)];
} terminal;

/* Standard input may be the recording. */
static FILE *open_keyboard(void)
{
	return isatty(STDIN_FILENO) ? fdopen(dup(STDIN_FILENO), "r") : fopen("/dev/tty", "re");
}

bool terminal_is_usable(void)
{
	int status;
	if (!isatty(STDOUT_FILENO) || setupterm(NULL, STDOUT_FILENO, &status) != OK)
		return false;
	bool moves_cursor = tigetstr("cup");
	del_curterm(cur_term);
	FILE *keyboard = open_keyboard();
	if (!keyboard)
		return false;
	fclose(keyboard);
	return moves_cursor;
}

bool terminal_is_lost(void)
{
	return !isatty(fileno(terminal.keyboard));
}

bool terminal_is_unicode(void)
{
	return strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
}

static void hold_messages(void)
{
	terminal.real_stderr = -1;
	int held = isatty(STDERR_FILENO) ? memfd_create("messages", MFD_CLOEXEC) : -1;
	if (held < 0)
		return;
	terminal.real_stderr = dup(STDERR_FILENO);
	if (terminal.real_stderr >= 0)
		dup2(held, STDERR_FILENO);
	close(held);
}

/* Async-signal-safe. */
static void release_messages(void)
{
	if (terminal.real_stderr < 0)
		return;
	char bytes[1024];
	ssize_t size;
	lseek(STDERR_FILENO, 0, SEEK_SET);
	while ((size = read(STDERR_FILENO, bytes, sizeof(bytes))) > 0)
		if (write(terminal.real_stderr, bytes, (size_t)size) < 0)
			break;
	dup2(terminal.real_stderr, STDERR_FILENO);
	close(terminal.real_stderr);
	terminal.real_stderr = -1;
}

static void restore_signals(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(FATAL_SIGNALS); i++)
		sigaction(FATAL_SIGNALS[i], &terminal.actions[i], NULL);
}

static void leave_by_signal(int number)
{
	/* After Ctrl-Z the terminal is restored already, and is another job's. */
	pid_t foreground = tcgetpgrp(STDOUT_FILENO);
	if ((foreground < 0 || foreground == getpgrp()) &&
	    write(STDOUT_FILENO, terminal.farewell.bytes, terminal.farewell.length) >= 0)
		tcsetattr(STDOUT_FILENO, TCSANOW, &terminal.modes);
	release_messages();
	restore_signals();
	raise(number);
}

static void catch_signals(void)
{
	struct sigaction action = { .sa_handler = leave_by_signal };
	sigfillset(&action.sa_mask);
	for (size_t i = 0; i < ARRAY_SIZE(FATAL_SIGNALS); i++) {
		sigaction(FATAL_SIGNALS[i], NULL, &terminal.actions[i]);
		if (terminal.actions[i].sa_handler != SIG_IGN)
			sigaction(FATAL_SIGNALS[i], &action, NULL);
	}
}

static void compose_farewell(void)
{
	static const char *const CAPABILITIES[] = { "sgr0", "cnorm", "rmkx", "rmcup" };
	if (has_mouse())
		text_append(&terminal.farewell, "\033[?1000l\033[?1006l");
	text_append(&terminal.farewell, "\r\n");
	for (size_t i = 0; i < ARRAY_SIZE(CAPABILITIES); i++) {
		const char *sequence = tigetstr(CAPABILITIES[i]) ?: "";
		/* A delay such as $<2> is for the library, not for the terminal. */
		text_append_bytes(&terminal.farewell, sequence, strcspn(sequence, "$"));
	}
}

bool terminal_open(void)
{
	setlocale(LC_CTYPE, "");
	if (tcgetattr(STDOUT_FILENO, &terminal.modes) != 0)
		return false;
	terminal.keyboard = open_keyboard();
	if (!terminal.keyboard)
		return false;
	hold_messages();
	/* First, or ncurses would install handlers that exit and so hide the signal. */
	catch_signals();
	terminal.screen = newterm(NULL, stdout, terminal.keyboard);
	if (terminal.screen) {
		cbreak();
		noecho();
		nonl();
		keypad(stdscr, true);
		curs_set(0);
		set_escdelay(ESCAPE_DELAY_MILLISECONDS);
		mousemask(BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);
		mouseinterval(0);
		compose_farewell();
		atexit(terminal_close); /* for when memory runs out */
		return true;
	}
	terminal_close();
	return false;
}

void terminal_close(void)
{
	if (!terminal.keyboard)
		return;
	if (terminal.screen) {
		endwin();
		delscreen(TAKE(terminal.screen));
	}
	restore_signals();
	release_messages();
	text_deinit(&terminal.farewell);
	fclose(TAKE(terminal.keyboard));
}
