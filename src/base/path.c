#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/openat2.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"

/* openat2 gives up on a ".." if anything on the machine is renamed meanwhile, which is brief. */
enum { MOST_TRIES = 16 };
/* The kernel takes more symbolic links in one path for a loop. */
enum { MOST_LINKS = 40 };

size_t path_root_length(const char *path)
{
	int length = 0;
	sscanf(path, "%*[/]proc%*[/]%*[0-9]%*[/]root%n", &length);
	return !path[length] || path[length] == '/' ? (size_t)length : 0;
}

static void close_descriptor(const int *descriptor)
{
	int cause = errno;
	if (*descriptor >= 0)
		close(*descriptor);
	errno = cause;
}
#define AUTO_DESCRIPTOR CLEANUP(close_descriptor) const int

/* A descriptor that only names the file: a FIFO or a device does not notice it. */
static int find(const char *path)
{
	size_t length = path_root_length(path);
	if (!length || !path[length])
		return open(path, O_PATH | O_CLOEXEC);
	AUTO_FREE char *root_path = memory_format("%.*s", (int)length, path);
	AUTO_DESCRIPTOR root = open(root_path, O_PATH | O_CLOEXEC);
	if (root < 0)
		return -1;
	struct open_how how = { .flags = O_PATH | O_CLOEXEC,
				.resolve = RESOLVE_IN_ROOT | RESOLVE_NO_MAGICLINKS };
	for (int tries = 1;; tries++) {
		int found = (int)syscall(SYS_openat2, root, path + length, &how, sizeof(how));
		if (found >= 0 || errno != EAGAIN || tries == MOST_TRIES)
			return found;
	}
}

static char *name_of(int descriptor)
{
	return memory_format("/proc/self/fd/%d", descriptor);
}

int path_stat(const char *path, struct stat *status)
{
	if (!path_root_length(path))
		return stat(path, status);
	AUTO_DESCRIPTOR found = find(path);
	return found < 0 ? -1 : fstat(found, status);
}

int path_open(const char *path)
{
	AUTO_DESCRIPTOR found = find(path);
	struct stat status;
	if (found < 0 || fstat(found, &status))
		return -1;
	if (!S_ISREG(status.st_mode)) {
		errno = EINVAL;
		return -1;
	}
	/* By its descriptor, since a container could swap the file meanwhile. */
	AUTO_FREE char *same = path_root_length(path) ? name_of(found) : NULL;
	return open(same ?: path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
}

char *path_link_target(const char *path)
{
	char target[PATH_MAX];
	ssize_t length = readlink(path, target, sizeof(target));
	return length < 0 ? NULL : memory_format("%.*s", (int)length, target);
}

/* The kernel spells both the root and the file from the top of their mount namespace. */
static char *resolve_in_root(const char *path, size_t root_length)
{
	AUTO_DESCRIPTOR found = find(path);
	AUTO_FREE char *root = memory_format("%.*s", (int)root_length, path);
	AUTO_FREE char *name = name_of(found), *file = path_link_target(name);
	AUTO_FREE char *top = path_link_target(root);
	if (!top || !file || !text_starts_with(file, top))
		return NULL;
	const char *inside = file + strlen(top);
	inside += *inside == '/';
	return memory_format("%s%s%s", root, *inside ? "/" : "", inside);
}

/* Stops at /proc/PID/root, whose link reads "/" though it leads elsewhere. */
char *path_inside(const char *root, const char *path)
{
	char *done = memory_copy_string(root);
	AUTO_FREE char *pending = memory_copy_string(path);
	const char *rest = pending + strspn(pending, "/");
	for (int links = 0; *rest && !path_root_length(done); rest += strspn(rest, "/")) {
		int length = (int)strcspn(rest, "/");
		AUTO_FREE char *next = memory_format("%s/%.*s", done, length, rest);
		AUTO_FREE char *target = path_root_length(next) ? NULL : path_link_target(next);
		rest += length;
		if (text_ends_with(next, "/..")) {
			char *slash = strrchr(done + strlen(root), '/');
			if (slash)
				*slash = '\0';
		} else if (target) {
			if (++links > MOST_LINKS) {
				*done = '\0';
				return done;
			}
			if (*target == '/')
				done[strlen(root)] = '\0';
			char *longer = memory_format("%s%s", target, rest);
			free(pending);
			rest = pending = longer;
		} else if (!text_ends_with(next, "/.")) {
			free(done);
			done = TAKE(next);
		}
	}
	char *whole = memory_format("%s%s%s", done, *rest ? "/" : "", rest);
	free(done);
	return whole;
}

char *path_resolved(const char *path)
{
	AUTO_FREE char *absolute =
		memory_format("%s%s", *path && *path != '/' ? "/proc/self/cwd/" : "", path);
	AUTO_FREE char *followed = path_inside("", absolute);
	size_t length = path_root_length(followed);
	if (length)
		return resolve_in_root(followed, length) ?: TAKE(followed);
	return realpath(path, NULL) ?: memory_copy_string(path);
}

char *path_folder(const char *path)
{
	char *folder = path_resolved(path), *slash = strrchr(folder, '/');
	*(slash ?: folder) = '\0';
	return folder;
}
