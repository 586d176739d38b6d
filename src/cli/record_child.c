#include "cli/record_child.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"

enum { STATUS_CANNOT_RUN = 127, STATUS_OF_SIGNAL = 128 };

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

bool program_exists(const char *name)
{
	if (strchr(name, '/'))
		return is_program(name);
	AUTO_FREE char *folders = memory_copy_string(getenv("PATH") ?: "/bin:/usr/bin");
	for (char *rest = folders, *folder; (folder = strsep(&rest, ":"));) {
		AUTO_FREE char *path = memory_format("%s/%s", *folder ? folder : ".", name);
		if (is_program(path))
			return true;
	}
	return false;
}

_Noreturn static void become(struct command_line *line)
{
	/* A recorder must not outlive a dtprof that is killed outright. */
	prctl(PR_SET_PDEATHSIG, SIGTERM);
	vector_push(&line->words, NULL);
	execvp(line->words.items[0], line->words.items);
	print_notice("cannot run %s: %s", line->words.items[0], strerror(errno));
	_exit(STATUS_CANNOT_RUN);
}

static pid_t parent_of(const char *pid)
{
	AUTO_FREE char *path = memory_format("/proc/%s/status", pid);
	FILE *file = fopen(path, "re");
	if (!file)
		return 0;
	pid_t parent = 0;
	for (char line[256]; !parent && fgets(line, sizeof(line), file);)
		if (text_starts_with(line, "PPid:"))
			parent = (pid_t)strtol(line + strlen("PPid:"), NULL, 10);
	fclose(file);
	return parent;
}

/* 0 if it has none. */
static pid_t child_of(pid_t parent)
{
	DIR *processes = opendir("/proc");
	if (!processes)
		return 0;
	pid_t child = 0;
	for (const struct dirent *entry; !child && (entry = readdir(processes));)
		if (parent_of(entry->d_name) == parent)
			child = (pid_t)strtol(entry->d_name, NULL, 10);
	closedir(processes);
	return child;
}

static void pass_on(const siginfo_t *received, pid_t child, enum signal_target target)
{
	/* A key of the terminal has reached the whole process group already. */
	if (received->si_code == SI_KERNEL && received->si_signo != SIGHUP)
		return;
	if (target == SIGNAL_THE_CHILD) {
		kill(child, received->si_signo);
		return;
	}
	pid_t command = child_of(child);
	if (command)
		kill(command, received->si_signo);
	else if (received->si_signo != SIGUSR1 && received->si_signo != SIGUSR2)
		kill(child, SIGTERM); /* on which perf finishes its file */
}

static int shell_status(int status)
{
	return WIFSIGNALED(status) ? STATUS_OF_SIGNAL + WTERMSIG(status) : WEXITSTATUS(status);
}

struct error *child_run(struct command_line *line, enum signal_target target, int *status)
{
	static const int signals[] = {
		SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2
	};
	sigset_t awaited, previous;
	sigemptyset(&awaited);
	for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
		sigaddset(&awaited, signals[i]);
	signal(SIGCHLD, SIG_DFL);
	sigprocmask(SIG_BLOCK, &awaited, &previous);
	pid_t child = fork();
	if (child == 0) {
		sigprocmask(SIG_SETMASK, &previous, NULL);
		become(line);
	}
	struct error *error = NULL;
	if (child < 0)
		error = error_create("cannot run %s: %s", line->words.items[0], strerror(errno));
	int raw = 0;
	siginfo_t received;
	while (!error && waitpid(child, &raw, WNOHANG) == 0)
		if (sigwaitinfo(&awaited, &received) > 0 && received.si_signo != SIGCHLD)
			pass_on(&received, child, target);
	/* A signal that ended the command may still be pending here, and must not end dtprof. */
	while (sigtimedwait(&awaited, NULL, &(struct timespec){ 0 }) > 0)
		continue;
	sigprocmask(SIG_SETMASK, &previous, NULL);
	*status = shell_status(raw);
	return error;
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
