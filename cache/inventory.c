#include "cache/inventory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"

#define ENTRY_SUFFIX ".dtprof"

/* Writing an entry takes milliseconds, so a temporary file this old has no writer. */
enum { ABANDONED_SECONDS = 60 };

static const char digits[] = "0123456789abcdef";

char *inventory_path(const char *folder, const struct cache_key *key)
{
	char name[2 * sizeof(key->bytes) + 1];
	for (size_t i = 0; i < sizeof(key->bytes); i++)
		snprintf(&name[2 * i], 3, "%02x", key->bytes[i]);
	return memory_format("%s/%s" ENTRY_SUFFIX, folder, name);
}

static bool parse_name(const char *name, struct cache_file *file)
{
	size_t length = strspn(name, digits);
	if (length != 2 * sizeof(file->key.bytes) || !text_starts_with(name + length, ENTRY_SUFFIX))
		return false;
	for (size_t i = 0; i < length; i++)
		file->key.bytes[i / 2] =
			(uint8_t)(file->key.bytes[i / 2] << 4 | (strchr(digits, name[i]) - digits));
	const char *rest = name + length + strlen(ENTRY_SUFFIX);
	file->is_temporary = strlen(rest) == strlen(TEMPORARY_SUFFIX) &&
			     strncmp(rest, TEMPORARY_SUFFIX, strcspn(TEMPORARY_SUFFIX, "X")) == 0;
	return !*rest || file->is_temporary;
}

static int compare_use(const void *left, const void *right)
{
	const struct cache_file *a = left, *b = right;
	int order = COMPARE(a->used_at.tv_sec, b->used_at.tv_sec)
			    ?: COMPARE(a->used_at.tv_nsec, b->used_at.tv_nsec);
	return order ?: strcmp(a->path, b->path);
}

struct error *inventory_read(struct inventory *inventory, const char *folder)
{
	DIR *listing = opendir(folder);
	if (!listing)
		return errno == ENOENT ? NULL
				       : error_create("cannot read the cache %s: %s; check "
						      "DTPROF_CACHE_DIR",
						      folder, strerror(errno));
	for (const struct dirent *name; (name = readdir(listing));) {
		struct cache_file file = { 0 };
		struct stat status;
		if (!parse_name(name->d_name, &file) ||
		    fstatat(dirfd(listing), name->d_name, &status, AT_SYMLINK_NOFOLLOW) ||
		    !S_ISREG(status.st_mode) || status.st_uid != geteuid())
			continue;
		file.path = memory_format("%s/%s", folder, name->d_name);
		file.size = (uint64_t)status.st_size;
		file.used_at = status.st_mtim;
		inventory->size += file.size;
		vector_push(&inventory->files, file);
	}
	closedir(listing);
	vector_sort(&inventory->files, compare_use);
	return NULL;
}

void inventory_deinit(struct inventory *inventory)
{
	vector_for_each(file, &inventory->files)
		free(file->path);
	vector_deinit(&inventory->files);
}

struct error *inventory_remove(struct inventory *inventory, struct cache_file *file)
{
	if (file->is_removed)
		return NULL;
	if (unlink(file->path) && errno != ENOENT)
		return error_create("cannot remove %s: %s; check the folder's permissions",
				    file->path, strerror(errno));
	file->is_removed = true;
	inventory->size -= file->size;
	inventory->removed_size += file->size;
	inventory->removed_count++;
	return NULL;
}

struct error *inventory_trim(struct inventory *inventory, uint64_t limit)
{
	time_t abandoned_before = time(NULL) - ABANDONED_SECONDS;
	vector_for_each(file, &inventory->files)
		if (file->is_temporary && file->used_at.tv_sec < abandoned_before)
			TRY(inventory_remove(inventory, file));
	vector_for_each(file, &inventory->files)
		if (inventory->size > limit)
			TRY(inventory_remove(inventory, file));
	return NULL;
}
