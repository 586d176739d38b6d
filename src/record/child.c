#include "record/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"

enum { STATUS_CANNOT_RUN = 127, STATUS_OF_SIGNAL = 128 };

/* Polling this often sees each process under Valgrind, and costs next to nothing. */
static const struct timespec MOMENT = { .tv_nsec = 50000000 };

void command_line_deinit(struct command_line *line)
{
	vector_deinit(&line->words);
	arena_deinit(&line->arena);
}

void command_line_add_list(struct command_line *line, struct word_list words)
{
	for (size_t i = 0; i < words.count; i++)
		vector_push(&line->words, arena_copy_string(&line->arena, words.items[i]));
}

static bool is_program(const char *path)
{
	struct stat status;
	return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

char *program_find(const char *name)
{
	if (strchr(name, '/'))
		return is_program(name) ? memory_copy_string(name) : NULL;
	AUTO_FREE char *folders = memory_copy_string(getenv("PATH") ?: "/bin:/usr/bin");
	for (char *rest = folders, *folder; (folder = strsep(&rest, ":"));) {
		AUTO_FREE char *path = memory_format("%s/%s", *folder ? folder : ".", name);
		if (is_program(path))
			return TAKE(path);
	}
	return NULL;
}

bool program_exists(const char *name)
{
	AUTO_FREE char *path = program_find(name);
	return path;
}

static int shell_status(int status)
{
	return WIFSIGNALED(status) ? STATUS_OF_SIGNAL + WTERMSIG(status) : WEXITSTATUS(status);
}

static void reap(struct child *child, int options)
{
	int raw = 0;
	if (child->pid && waitpid(child->pid, &raw, options) != 0) {
		child->pid = 0;
		child->status = shell_status(raw);
	}
}

bool child_is_running(struct child *child)
{
	reap(child, WNOHANG);
	return child->pid;
}

void child_finish(struct child *child)
{
	if (child->has_channel) {
		/* Later children inherit this descriptor, so close() alone would send no EOF. */
		shutdown(child->channel, SHUT_RDWR);
		close(child->channel);
	}
	child->has_channel = false;
	reap(child, 0);
}

static struct error *cannot_run(const char *name, int cause)
{
	/* The program itself was found before. */
	if (cause == ENOENT)
		return error_create(
			"cannot run %s: its interpreter or loader is missing. Check its "
			"#! line, which must not end in CRLF",
			name);
	return error_create("cannot run %s: %s", name, strerror(cause));
}

/* Returns in both processes, each with its end of the channel. In the new one, `pid` is 0. */
static struct error *fork_child(struct child *child, const char *name)
{
	int ends[2];
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
		return cannot_run(name, errno);
	pid_t pid = fork();
	int cause = errno;
	*child = (struct child){
		.pid = MAX(pid, 0), .channel = ends[!pid], .has_channel = true, .name = name
	};
	close(ends[!!pid]);
	return pid < 0 ? cannot_run(name, cause) : NULL;
}

/* The witness process: given a signal's number, it replies whether it got that signal too. */
_Noreturn static void bear_witness(int channel)
{
	for (int number; read(channel, &number, sizeof(number)) == sizeof(number);) {
		sigset_t asked;
		sigemptyset(&asked);
		sigaddset(&asked, number);
		bool has_come = sigtimedwait(&asked, NULL, &(struct timespec){ 0 }) == number;
		send(channel, &has_come, sizeof(has_come), MSG_NOSIGNAL);
	}
	_exit(0);
}

static bool has_reached_the_group(const struct child *witness, int number)
{
	bool has_come;
	return witness->has_channel &&
	       send(witness->channel, &number, sizeof(number), MSG_NOSIGNAL) > 0 &&
	       read(witness->channel, &has_come, sizeof(has_come)) > 0 && has_come;
}

void signals_hold(struct held_signals *signals)
{
	static const int numbers[] = {
		SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2
	};
	sigemptyset(&signals->awaited);
	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
		sigaddset(&signals->awaited, numbers[i]);
	signal(SIGCHLD, SIG_DFL);
	sigprocmask(SIG_BLOCK, &signals->awaited, &signals->previous);
	signals->witness = (struct child){ 0 };
	/* With no witness, a signal may come to the command twice. */
	struct error *error = fork_child(&signals->witness, "dtprof");
	if (!error && !signals->witness.pid)
		bear_witness(signals->witness.channel);
	error_destroy(error);
}

void signals_release(struct held_signals *signals)
{
	child_finish(&signals->witness);
	/* A signal that ended the command may still be pending here, and must not end dtprof. */
	while (sigtimedwait(&signals->awaited, NULL, &(struct timespec){ 0 }) > 0)
		continue;
	sigprocmask(SIG_SETMASK, &signals->previous, NULL);
}

int signals_await(const struct held_signals *signals, pid_t child)
{
	int number = sigtimedwait(&signals->awaited, NULL, &MOMENT);
	if (number <= 0 || number == SIGCHLD)
		return 0;
	/* Ctrl-C has reached the child already, and a second one could cut its clean-up short. */
	if (child &&
	    !(has_reached_the_group(&signals->witness, number) && getpgid(child) == getpgrp()))
		kill(child, number);
	return number;
}

/* Returns only if it fails. */
static void try_exec(struct command_line *line)
{
	/* A child must not outlive a dtprof that is killed outright. */
	prctl(PR_SET_PDEATHSIG, SIGTERM);
	for (int i = 0; i < (int)ARRAY_SIZE(line->streams); i++)
		if (line->streams[i])
			dup2(line->streams[i], i);
	vector_push(&line->words, NULL);
	execvp(line->words.items[0], line->words.items);
}

_Noreturn static void become(struct command_line *line)
{
	try_exec(line);
	print_notice("cannot run %s: %s", line->words.items[0], strerror(errno));
	_exit(STATUS_CANNOT_RUN);
}

struct error *child_hold(struct child *child, struct command_line *line,
			 const struct held_signals *signals, bool keeps_off_stdout)
{
	TRY(fork_child(child, line->words.items[0]));
	if (child->pid)
		return NULL;
	sigprocmask(SIG_SETMASK, &signals->previous, NULL);
	if (keeps_off_stdout)
		dup2(STDERR_FILENO, STDOUT_FILENO);
	char go;
	if (read(child->channel, &go, 1) == 1) {
		try_exec(line);
		int cause = errno;
		send(child->channel, &cause, sizeof(cause), MSG_NOSIGNAL);
	}
	_exit(STATUS_CANNOT_RUN);
}

struct error *child_release(struct child *child)
{
	int cause;
	if (send(child->channel, "", 1, MSG_NOSIGNAL) < 0)
		return error_create("%s was interrupted before it started", child->name);
	/* A successful exec closes the other end. */
	if (read(child->channel, &cause, sizeof(cause)) == sizeof(cause))
		return cannot_run(child->name, cause);
	return NULL;
}

struct error *child_start_recorder(struct child *child, struct command_line *line,
				   const struct held_signals *signals, bool *is_recording)
{
	/* perf starts its command once the events count, and finishes its file when that ends. */
	COMMAND_LINE_ADD(line, "/bin/sh", "-c", "echo >&0; read -r line; exit 0");
	TRY(fork_child(child, line->words.items[0]));
	if (!child->pid) {
		setsid();
		sigprocmask(SIG_SETMASK, &signals->previous, NULL);
		dup2(child->channel, STDIN_FILENO);
		become(line);
	}
	char ready;
	*is_recording = read(child->channel, &ready, 1) == 1;
	return NULL;
}

bool child_try(struct command_line *line, struct text *complaints)
{
	int ends[2];
	signal(SIGCHLD, SIG_DFL);
	if (pipe2(ends, O_CLOEXEC) < 0)
		return false;
	pid_t child = fork();
	if (child == 0) {
		int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
		dup2(nothing, STDIN_FILENO);
		dup2(nothing, STDOUT_FILENO);
		dup2(ends[1], STDERR_FILENO);
		become(line);
	}
	close(ends[1]);
	char buffer[BUFSIZ];
	for (ssize_t count; (count = read(ends[0], buffer, sizeof(buffer))) > 0;)
		text_append_bytes(complaints, buffer, (size_t)count);
	close(ends[0]);
	int raw;
	return child > 0 && waitpid(child, &raw, 0) == child && shell_status(raw) == 0;
}
