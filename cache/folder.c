#include "cache/folder.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <pwd.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "cache/inventory.h"

enum { DEFAULT_SIZE_LIMIT = 1 << 30 };

static const char *variable(const char *name)
{
	const char *value = getenv(name);
	return value && *value ? value : NULL;
}

/* Whether root would put files in a user's folder, as under a sudo that keeps HOME. */
static bool is_borrowed(const char *folder)
{
	if (geteuid() != 0)
		return false;
	AUTO_FREE char *copy = memory_copy_string(folder);
	struct stat status;
	char *path = copy;
	while (stat(path, &status)) {
		if (strcmp(path, ".") == 0 || strcmp(path, "/") == 0)
			return false;
		path = dirname(path);
	}
	return status.st_uid != 0;
}

struct error *cache_folder_find(char **folder)
{
	const char *named = variable("DTPROF_CACHE_DIR"), *base = variable("XDG_CACHE_HOME");
	AUTO_FREE char *path = NULL;
	if (named)
		path = memory_copy_string(named);
	else if (base && *base == '/')
		path = memory_format("%s/dtprof", base);
	else if (variable("HOME"))
		path = memory_format("%s/.cache/dtprof", variable("HOME"));
	else
		return error_create("HOME is not set, so there is no cache; set DTPROF_CACHE_DIR");
	if (!is_borrowed(path)) {
		*folder = TAKE(path);
		return NULL;
	}
	const struct passwd *root = named ? NULL : getpwuid(0);
	AUTO_FREE char *own = root ? memory_format("%s/.cache/dtprof", root->pw_dir) : NULL;
	if (!own || is_borrowed(own))
		return error_create("the cache %s is another user's, so root leaves it alone; "
				    "set DTPROF_CACHE_DIR to a folder of root's",
				    path);
	*folder = TAKE(own);
	return NULL;
}

void cache_warn_once(struct error *error)
{
	static atomic_flag has_warned = ATOMIC_FLAG_INIT;
	if (!atomic_flag_test_and_set(&has_warned))
		print_warning("%s", error->message);
	error_destroy(error);
}

bool cache_parse_size(const char *text, uint64_t *size)
{
	static const char units[] = "KMGT";
	const char *next = text + strspn(text, " \t");
	if (!isdigit((unsigned char)*next))
		return false;
	double number = 0, step = 1;
	for (; isdigit((unsigned char)*next); next++)
		number = number * 10 + (*next - '0');
	if (*next == '.')
		for (next++; isdigit((unsigned char)*next); next++)
			number += (*next - '0') * (step /= 10);
	next += strspn(next, " ");
	const char *unit = *next ? strchr(units, toupper((unsigned char)*next)) : NULL;
	if (unit) {
		number *= (double)(UINT64_C(1) << 10 * (unit - units + 1));
		next += tolower((unsigned char)next[1]) == 'i' ? 2 : 1;
	}
	next += toupper((unsigned char)*next) == 'B';
	if (next[strspn(next, " \t\r\n")] || number >= 0x1p63)
		return false;
	*size = (uint64_t)number;
	return true;
}

uint64_t cache_size_limit(void)
{
	const char *text = variable("DTPROF_CACHE_LIMIT");
	uint64_t limit = DEFAULT_SIZE_LIMIT;
	if (text && !cache_parse_size(text, &limit))
		cache_warn_once(error_create(
			"DTPROF_CACHE_LIMIT is '%s', which is no size such as 500M; using 1G",
			text));
	return limit;
}

struct mapped_entry folder_map_entry(const char *folder, const struct cache_key *key)
{
	AUTO_FREE char *path = inventory_path(folder, key);
	struct mapped_entry entry = { 0 };
	int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY);
	if (descriptor < 0)
		return entry;
	struct stat status;
	if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
	    status.st_uid == geteuid()) {
		size_t size = (size_t)status.st_size;
		void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
		if (bytes != MAP_FAILED)
			entry = (struct mapped_entry){ bytes, size };
	}
	close(descriptor);
	return entry;
}

void folder_unmap_entry(struct mapped_entry *entry)
{
	if (entry->bytes)
		munmap((void *)entry->bytes, entry->size);
}

void folder_mark_used(const char *folder, const struct cache_key *key)
{
	AUTO_FREE char *path = inventory_path(folder, key);
	utimensat(AT_FDCWD, path, NULL, AT_SYMLINK_NOFOLLOW);
}

/* A failure shows when a file is made there. */
static void make_folders(const char *folder)
{
	AUTO_FREE char *path = memory_format("%s/", folder);
	for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		if (mkdir(path, S_IRWXU) && errno != EEXIST && access(path, F_OK))
			return;
		*slash = '/';
	}
}

/* These return 0 or an error number. */
static int write_all(int descriptor, const uint8_t *bytes, size_t size)
{
	/* Passing this limit would end the process with SIGXFSZ. */
	struct rlimit limit;
	if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && size > limit.rlim_cur)
		return EFBIG;
	for (size_t done = 0; done < size;) {
		ssize_t written = write(descriptor, bytes + done, size - done);
		if (written < 0 && errno != EINTR)
			return errno;
		done += (size_t)MAX(written, 0);
	}
	return 0;
}

/* There is no fsync: what a power cut damages fails its checksums. */
static int replace_file(const char *path, const uint8_t *bytes, size_t size)
{
	AUTO_FREE char *temporary = memory_format("%s" TEMPORARY_SUFFIX, path);
	int descriptor = mkostemp(temporary, O_CLOEXEC);
	if (descriptor < 0)
		return errno;
	int failure = write_all(descriptor, bytes, size);
	if (close(descriptor) && !failure)
		failure = errno;
	/* A `dtprof cache clear` may have taken the temporary file. */
	if (!failure && rename(temporary, path) && errno != ENOENT)
		failure = errno;
	if (failure)
		unlink(temporary);
	return failure;
}

/* Lists the folder only when this process may have filled the room that it last saw. */
static void keep_within_limit(const char *folder, uint64_t added)
{
	static _Thread_local uint64_t room;
	if (added <= room) {
		room -= added;
		return;
	}
	uint64_t limit = cache_size_limit();
	CLEANUP(inventory_deinit) struct inventory inventory = { 0 };
	error_destroy(inventory_read(&inventory, folder) ?: inventory_trim(&inventory, limit));
	room = limit - MIN(limit, inventory.size);
}

void folder_write_entry(const char *folder, const struct cache_key *key, const uint8_t *bytes,
			size_t size)
{
	make_folders(folder);
	AUTO_FREE char *path = inventory_path(folder, key);
	int failure = replace_file(path, bytes, size);
	if (failure)
		cache_warn_once(
			error_create("cannot write to the cache %s: %s; set "
				     "DTPROF_CACHE_DIR to another folder, or use --no-cache",
				     folder, strerror(failure)));
	else
		keep_within_limit(folder, size);
}
