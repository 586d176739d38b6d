/*
 * perf's layout: FOLDER/PATH/ID/elf is the copy, and FOLDER/.build-id/xx/yyyy links to its folder.
 */
#include "binary/kept_copies.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "base/memory.h"
#include "binary/build_id.h"
#include "binary/elf_file.h"
#include "binary/places.h"

char *kept_copies_folder(void)
{
	const char *perf = getenv("PERF_BUILDID_DIR"), *home = getenv("HOME");
	if (perf && *perf)
		return path_resolved(perf);
	return home && *home ? memory_format("%s/.debug", home) : NULL;
}

static struct elf_file *open_or_null(const char *path)
{
	struct elf_file *file = NULL;
	struct error *error = elf_file_open(path, &file);
	bool has_failed = error;
	error_destroy(error);
	return has_failed ? NULL : file;
}

struct build_id build_id_of_file(const char *path)
{
	struct elf_file *file = open_or_null(path);
	if (!file)
		return (struct build_id){ 0 };
	struct build_id id = file->build_id;
	elf_file_destroy(file);
	return id;
}

/* Private, since the program may be. */
static bool make_parents(char *path)
{
	for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		bool is_there = mkdir(path, S_IRWXU) == 0 || errno == EEXIST;
		*slash = '/';
		if (!is_there)
			return false;
	}
	return true;
}

/* Not a hard link, which a `cp` over the program would change too. */
static bool copy_file(const struct elf_file *file, const char *target)
{
	AUTO_FREE char *temporary = memory_format("%s.XXXXXX", target);
	int descriptor = make_parents(temporary) ? mkostemp(temporary, O_CLOEXEC) : -1;
	if (descriptor < 0)
		return false;
	off_t offset = 0;
	ssize_t count;
	do
		count = sendfile(descriptor, file->descriptor, &offset, 1 << 30);
	while (count > 0);
	if (close(descriptor) == 0 && count == 0 && rename(temporary, target) == 0)
		return true;
	int cause = errno;
	unlink(temporary);
	errno = cause;
	return false;
}

static bool add(const char *folder, const struct elf_file *file)
{
	struct build_id_text id = build_id_format(&file->build_id);
	AUTO_FREE char *link =
		memory_format("%s/.build-id/%.2s/%s", folder, id.digits, id.digits + 2);
	AUTO_FREE char *linked_copy = memory_format("%s/elf", link);
	struct build_id kept = build_id_of_file(linked_copy);
	if (build_id_equals(&kept, &file->build_id))
		return true;
	AUTO_FREE char *path = path_resolved(file->path);
	AUTO_FREE char *copy = memory_format("%s%s/%s/elf", folder, path, id.digits);
	AUTO_FREE char *target = memory_format("../..%s/%s", path, id.digits);
	if (!copy_file(file, copy) || !make_parents(link))
		return false;
	unlink(link);
	return symlink(target, link) == 0 || errno == EEXIST;
}

/* Under sudo, HOME may still be the user's, who could not remove what root puts there. */
static bool is_of_another_user(const char *folder)
{
	AUTO_FREE char *parent = path_folder(folder);
	struct stat status;
	return (stat(folder, &status) == 0 || stat(parent, &status) == 0) && status.st_uid != 0 &&
	       geteuid() == 0;
}

struct error *kept_copy_add(const char *path, const struct build_id *id)
{
	AUTO_FREE char *folder = kept_copies_folder();
	if (!folder)
		return error_create("cannot keep a copy of %s: HOME is not set", path);
	if (is_of_another_user(folder))
		return error_create("cannot keep a copy of %s: %s is another user's", path, folder);
	struct elf_file *file = open_or_null(path);
	if (!file)
		return NULL;
	struct error *error = NULL;
	if (build_id_equals(&file->build_id, id) && !add(folder, file))
		error = error_create("cannot keep a copy of %s in %s: %s", path, folder,
				     strerror(errno));
	elf_file_destroy(file);
	return error;
}
