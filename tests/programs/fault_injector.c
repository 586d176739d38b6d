/* For LD_PRELOAD: makes things go wrong inside dtprof's libraries, as the environment asks. */
#include <dlfcn.h>
#include <errno.h>
#include <linux/fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

void *__libc_malloc(size_t size);

/* FAIL_ALLOCATION=N fails the Nth allocation of libdw and libelf. */
void *malloc(size_t size)
{
	static long count;
	const char *chosen = getenv("FAIL_ALLOCATION");
	Dl_info caller;
	if (chosen && dladdr(__builtin_return_address(0), &caller) &&
	    (strstr(caller.dli_fname, "libdw") || strstr(caller.dli_fname, "libelf")) &&
	    ++count == atol(chosen)) {
		errno = ENOMEM;
		return NULL;
	}
	return __libc_malloc(size);
}

/* FAIL_OPEN=TEXT fails each path that has the text, with the error number in FAIL_ERRNO. */
int open(const char *path, int flags, ...)
{
	const char *chosen = getenv("FAIL_OPEN");
	if (chosen && strstr(path, chosen)) {
		errno = atoi(getenv("FAIL_ERRNO") ?: "0");
		return -1;
	}
	return (int)syscall(SYS_openat, AT_FDCWD, path, flags, 0600);
}

int __open_2(const char *path, int flags, ...) __attribute__((alias("open")));
int __open64_2(const char *path, int flags, ...) __attribute__((alias("open")));
int open64(const char *path, int flags, ...) __attribute__((alias("open")));

/* TRUNCATE=PATH empties the file in the middle of an analysis. */
void *dwarf_offdie(void *dwarf, uint64_t offset, void *result)
{
	void *(*real)(void *, uint64_t, void *) = dlsym(RTLD_NEXT, "dwarf_offdie");
	const char *path = getenv("TRUNCATE");
	if (path && truncate(path, 0))
		abort();
	return real(dwarf, offset, result);
}

/* HOLD=PATH makes the loading of a binary last as long as the file is there. */
void *dwarf_begin_elf(void *elf, int command, void *group)
{
	void *(*real)(void *, int, void *) = dlsym(RTLD_NEXT, "dwarf_begin_elf");
	const char *path = getenv("HOLD");
	while (path && access(path, F_OK) == 0)
		usleep(1000);
	return real(elf, command, group);
}

const char *dwfl_version(void *dwfl)
{
	(void)dwfl;
	return getenv("LIBDW_VERSION") ?: "0";
}

uint64_t ZydisGetVersion(void)
{
	const char *version = getenv("ZYDIS_VERSION");
	return version ? strtoull(version, NULL, 0) : 0;
}
