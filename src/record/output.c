#include "record/output.h"

#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/shell.h"
#include "input/recording.h"
#include "record/kernel.h"

bool record_output_is_file(const char *path)
{
	struct stat status;
	return strcmp(path, "-") != 0 && (stat(path, &status) < 0 || S_ISREG(status.st_mode));
}

struct error *record_output_check(const char *path)
{
	struct stat status;
	if (strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode))
		return error_create("cannot write %s: it is a folder. Name a file with -o", path);
	AUTO_FREE char *copy = memory_copy_string(path);
	if (record_output_is_file(path) && access(dirname(copy), W_OK | X_OK) < 0)
		return error_create("cannot write %s: %s. Name another place with -o", path,
				    strerror(errno));
	return NULL;
}

struct error *record_output_make_private(const char *path)
{
	bool is_standard = strcmp(path, "-") == 0;
	struct stat status;
	if ((is_standard ? fstat(STDOUT_FILENO, &status) : stat(path, &status)) < 0 ||
	    !S_ISREG(status.st_mode) || !(status.st_mode & (S_IRWXG | S_IRWXO)) ||
	    (status.st_size && !is_standard))
		return NULL;
	mode_t mode = status.st_mode & S_IRWXU;
	if ((is_standard ? fchmod(STDOUT_FILENO, mode) : chmod(path, mode)) == 0)
		return NULL;
	return error_create("cannot make %s private: %s. It would hold bytes of the stack; name "
			    "another file with -o, or give --no-callers",
			    is_standard ? "standard output" : path, strerror(errno));
}

static char *old_path(const struct record_run *run)
{
	return memory_format("%s.old", run->settings->output);
}

static char *oldest_path(const struct record_run *run)
{
	return memory_format("%s.old.%d", run->settings->output, getpid());
}

struct error *record_output_displace(struct record_run *run)
{
	const char *path = run->settings->output;
	struct stat status;
	if (!record_output_is_file(path) || stat(path, &status) < 0 || !status.st_size)
		return NULL;
	AUTO_FREE char *old = old_path(run), *oldest = oldest_path(run);
	if (record_output_is_file(old))
		rename(old, oldest);
	run->has_displaced = rename(path, old) == 0;
	if (run->has_displaced)
		return NULL;
	int cause = errno;
	rename(oldest, old);
	return error_create("cannot keep the earlier %s as %s: %s. Name another file with -o", path,
			    old, strerror(cause));
}

void record_output_restore(struct record_run *run)
{
	AUTO_FREE char *old = old_path(run), *oldest = oldest_path(run);
	if (run->has_displaced && rename(old, run->settings->output) == 0)
		rename(oldest, old);
}

/* Gives the path at which the new recording stays. */
static char *settle(struct record_run *run)
{
	const char *path = run->settings->output;
	AUTO_FREE char *failed = memory_format("%s.failed", path), *oldest = oldest_path(run);
	/* A shell, env and the dynamic loader exit with these if a program cannot start. */
	bool has_failed = run->status == 126 || run->status == 127;
	if (run->has_displaced && has_failed && rename(path, failed) == 0) {
		record_output_restore(run);
		print_warning(
			"the status %d means that a program could not start, so %s stays as it was",
			run->status, path);
		return TAKE(failed);
	}
	if (run->has_displaced)
		unlink(oldest);
	return memory_copy_string(path);
}

void record_output_finish(struct record_run *run)
{
	if (!record_output_is_file(run->settings->output))
		return;
	AUTO_FREE char *path = settle(run);
	struct recording recording;
	struct error *error = recording_read(
		&recording,
		&(struct recording_options){ .paths = (const char *[]){ path },
					     .path_count = 1,
					     .context_fields = CONTEXT_PID,
					     .wants_callers = run->watch.keeps_copies });
	if (error) {
		print_warning("%s", error->message);
		error_destroy(error);
		return;
	}
	binary_watch_finish(&run->watch, &recording);
	if (run->watch.keeps_copies)
		record_keep_kernel(&recording);
	bool is_default = strcmp(path, "perf.data") == 0;
	AUTO_FREE char *word = shell_quote(path);
	print_notice("wrote %s; next: dtprof report --type%s%s", path, is_default ? "" : " -i ",
		     is_default ? "" : word);
	recording_deinit(&recording);
}
