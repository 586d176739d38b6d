/*
 * perf's layout: FOLDER/PATH/ID/elf is the copy, and FOLDER/.build-id/xx/yyyy links to its folder.
 * `debug` beside the copy is its debug file. A container's PATH starts with CONTAINERS.
 * FOLDER/.recorded/KEY is our own, and holds the bytes of an id. So is FOLDER/.kernels/ID.
 */
#include "binary/kept_copies.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/path.h"
#include "binary/elf/build_id.h"

#define CONTAINERS "/[container]"

char *kept_copies_folder(void)
{
	const char *perf = getenv("PERF_BUILDID_DIR"), *home = getenv("HOME");
	if (perf && *perf)
		return path_resolved(perf);
	return home && *home ? memory_format("%s/.debug", home) : NULL;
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

/* With mode 0600, and whole or not at all. */
static bool write_file(const char *bytes, size_t left, const char *target)
{
	AUTO_FREE char *temporary = memory_format("%s.XXXXXX", target);
	int descriptor = make_parents(temporary) ? mkostemp(temporary, O_CLOEXEC) : -1;
	if (descriptor < 0)
		return false;
	for (ssize_t count; left && (count = write(descriptor, bytes, left)) > 0; bytes += count)
		left -= (size_t)count;
	if (close(descriptor) == 0 && !left && rename(temporary, target) == 0)
		return true;
	int cause = errno;
	unlink(temporary);
	errno = cause;
	return false;
}

/* Not a hard link, which a `cp` over the program would change too. */
static bool copy_file(const struct elf_file *file, const char *target)
{
	size_t size = 0;
	const char *bytes = elf_rawfile(file->elf, &size);
	return bytes && write_file(bytes, size, target);
}

/* perf's own copy is a hard link, and an earlier one may be of the same build stripped. */
static bool is_kept(const char *copy, const struct elf_file *file, const struct build_id *id)
{
	struct elf_file *kept;
	error_destroy(elf_file_open(copy, &kept));
	bool is_good = kept && kept->status.st_nlink == 1 &&
		       kept->status.st_size >= file->status.st_size && elf_file_has_id(kept, id);
	elf_file_destroy(kept);
	return is_good;
}

static bool add(const char *folder, const struct elf_file *file, const char *path,
		const struct build_id *owner, const char *name)
{
	struct build_id build = elf_file_id(file);
	struct build_id_text id = build_id_format(owner);
	AUTO_FREE char *link =
		memory_format("%s/.build-id/%.2s/%s", folder, id.digits, id.digits + 2);
	AUTO_FREE char *linked_copy = memory_format("%s/%s", link, name);
	if (is_kept(linked_copy, file, &build))
		return true;
	/* The build's folder may hold its other file already. */
	struct stat status;
	if (stat(link, &status) == 0 && S_ISDIR(status.st_mode))
		return copy_file(file, linked_copy);
	AUTO_FREE char *copy = memory_format("%s%s/%s/%s", folder, path, id.digits, name);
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

static struct error *keep(const struct elf_file *file, const char *path,
			  const struct build_id *owner, const char *name)
{
	AUTO_FREE char *folder = kept_copies_folder();
	if (!folder)
		return error_create("cannot keep a copy of %s: HOME is not set", path);
	if (is_of_another_user(folder))
		return error_create("cannot keep a copy of %s: %s is another user's", path, folder);
	/* The path becomes part of the copy's, and must not lead out of the folder. */
	if (*path != '/' || strstr(path, "/../"))
		return error_create("cannot keep a copy of %s: that is no full path", path);
	AUTO_FREE char *place =
		memory_format("%s%s", path_root_length(file->path) ? CONTAINERS : "", path);
	if (!add(folder, file, place, owner, name))
		return error_create("cannot keep a copy of %s in %s: %s", path, folder,
				    strerror(errno));
	return NULL;
}

struct error *kept_copy_add(const struct elf_file *file, const char *path)
{
	struct build_id id = elf_file_id(file);
	return keep(file, path, &id, "elf");
}

struct error *kept_copy_add_debug_file(const struct elf_file *file, const char *path,
				       const struct build_id *owner)
{
	return keep(file, path, owner, "debug");
}

bool kept_copy_is_of_container(const char *resolved_path)
{
	return strstr(resolved_path, CONTAINERS "/");
}

static char *note_path(uint64_t key)
{
	AUTO_FREE char *folder = kept_copies_folder();
	return folder ? memory_format("%s/.recorded/%016" PRIx64, folder, key) : NULL;
}

struct error *kept_copy_name(uint64_t key, const struct build_id *id)
{
	AUTO_FREE char *path = note_path(key);
	FILE *note = path && make_parents(path) ? fopen(path, "we") : NULL;
	if (note) {
		bool is_written = fwrite(id->bytes, id->size, 1, note) == 1;
		if (fclose(note) == 0 && is_written)
			return NULL;
	}
	return error_create("cannot write %s: %s", path ?: "~/.debug", strerror(errno));
}

struct build_id kept_copy_id(uint64_t key)
{
	struct build_id id = { 0 };
	AUTO_FREE char *path = note_path(key);
	FILE *note = path ? fopen(path, "re") : NULL;
	if (note) {
		id.size = (uint8_t)fread(id.bytes, 1, sizeof(id.bytes), note);
		fclose(note);
	}
	return id;
}

char *kept_kernel_path(const struct build_id *id, enum kept_kernel_part part)
{
	AUTO_FREE char *folder = id->size ? kept_copies_folder() : NULL;
	return folder ? memory_format("%s/.kernels/%s/%s", folder, build_id_format(id).digits,
				      part == KEPT_KERNEL_CODE ? "code" : "kallsyms")
		      : NULL;
}

struct error *kept_kernel_write(const struct build_id *id, enum kept_kernel_part part,
				const char *bytes, size_t size)
{
	AUTO_FREE char *folder = kept_copies_folder(), *path = kept_kernel_path(id, part);
	if (!path)
		return error_create("cannot keep a copy of the kernel: HOME is not set");
	if (is_of_another_user(folder))
		return error_create("cannot keep a copy of the kernel: %s is another user's",
				    folder);
	if (!write_file(bytes, size, path))
		return error_create("cannot keep a copy of the kernel in %s: %s", folder,
				    strerror(errno));
	return NULL;
}
