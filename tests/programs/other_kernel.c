/* For LD_PRELOAD: the files that tell of the running kernel are those under $KERNEL_ROOT. */
#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <linux/fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static const char *moved(const char *path, char buffer[PATH_MAX])
{
	if (strncmp(path, "/proc/k", 7) != 0 && strncmp(path, "/sys/kernel/", 12) != 0 &&
	    strncmp(path, "/sys/module/", 12) != 0)
		return path;
	snprintf(buffer, PATH_MAX, "%s%s", getenv("KERNEL_ROOT"), path);
	return buffer;
}

int open(const char *path, int flags, ...)
{
	char buffer[PATH_MAX];
	return (int)syscall(SYS_openat, AT_FDCWD, moved(path, buffer), flags, 0600);
}

int open64(const char *path, int flags, ...) __attribute__((alias("open")));

FILE *fopen(const char *filename, const char *modes)
{
	char buffer[PATH_MAX];
	__typeof__(fopen) *real = dlsym(RTLD_NEXT, "fopen");
	return real(moved(filename, buffer), modes);
}

int glob(const char *pattern, int flags, int (*errfunc)(const char *, int), glob_t *pglob)
{
	char buffer[PATH_MAX];
	__typeof__(glob) *real = dlsym(RTLD_NEXT, "glob");
	return real(moved(pattern, buffer), flags, errfunc, pglob);
}
