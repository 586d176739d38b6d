#include "record/held_files.h"

#include <string.h>

#include "base/memory.h"
#include "base/path.h"
#include "binary/debug_files.h"
#include "binary/elf/build_id.h"
#include "binary/kept_copies.h"
#include "binary/search_paths.h"

struct held_binary {
	struct build_id id;
	struct elf_file *file;
	struct elf_file *debug_file, *shared_file; /* each may be null */
};

static const struct search_options DEFAULT_SEARCH = { 0 };

static void release(struct held_binary *binary)
{
	elf_file_destroy(binary->file);
	elf_file_destroy(binary->debug_file);
	elf_file_destroy(binary->shared_file);
}

void held_files_deinit(struct held_files *files)
{
	vector_for_each(binary, &files->all) {
		release(*binary);
		free(*binary);
	}
	vector_deinit(&files->all);
	map_deinit(&files->by_id);
}

/* Null for a path of the host's, whose files stay where they are. */
static struct elf_file *open_contained(const char *path)
{
	struct elf_file *file = NULL;
	if (path_root_length(path))
		error_destroy(elf_file_open(path, &file));
	if (file)
		elf_file_release_descriptor(file);
	return file;
}

static struct elf_file *find_debug_file(const struct elf_file *file)
{
	AUTO_SEARCH_PATHS paths = { 0 };
	search_paths_of_debug_file(&paths, file, &DEFAULT_SEARCH);
	vector_for_each(where, &paths) {
		struct elf_file *found = open_contained(where->path);
		if (found && elf_file_has_dwarf(found) &&
		    (file->build_id.size ? build_id_equals(&file->build_id, &found->build_id)
					 : debug_file_has_linked_checksum(found, file)))
			return found;
		elf_file_destroy(found);
	}
	return NULL;
}

static struct elf_file *find_shared_file(const struct elf_file *file)
{
	size_t size;
	const char *name = elf_section_bytes(elf_file_section(file, ".gnu_debugaltlink"), &size);
	size_t id_offset = name ? strnlen(name, size) + 1 : size;
	if (id_offset >= size)
		return NULL;
	struct build_id id = build_id_from_bytes(name + id_offset, size - id_offset);
	AUTO_SEARCH_PATHS paths = { 0 };
	search_paths_of_shared_file(&paths, file, name, &id, &DEFAULT_SEARCH);
	vector_for_each(where, &paths) {
		struct elf_file *found = open_contained(where->path);
		if (found && build_id_equals(&id, &found->build_id))
			return found;
		elf_file_destroy(found);
	}
	return NULL;
}

struct held_binary *held_files_find(const struct held_files *files, const struct build_id *id)
{
	return map_get_pointer(&files->by_id, map_hash(id->bytes, id->size));
}

void held_files_add(struct held_files *files, struct elf_file *file, const struct build_id *id)
{
	struct held_binary *binary = held_files_find(files, id);
	/* One container may have the debug file that another with the same build lacks. */
	if (binary && (binary->debug_file || elf_file_has_dwarf(binary->file))) {
		elf_file_destroy(file);
		return;
	}
	if (!binary) {
		binary = ALLOCATE(struct held_binary, 1);
		map_put_pointer(&files->by_id, map_hash(id->bytes, id->size), binary);
		vector_push(&files->all, binary);
	}
	release(binary);
	elf_file_release_descriptor(file);
	struct elf_file *debug_file = elf_file_has_dwarf(file) ? NULL : find_debug_file(file);
	*binary =
		(struct held_binary){ *id, file, debug_file, find_shared_file(debug_file ?: file) };
}

struct error *held_binary_keep(const struct held_binary *binary)
{
	const char *path = binary->file->path + path_root_length(binary->file->path);
	const struct elf_file *shared = binary->shared_file;
	TRY(kept_copy_add(binary->file, path));
	if (binary->debug_file)
		TRY(kept_copy_add_debug_file(binary->debug_file, path, &binary->id));
	return shared ? kept_copy_add_debug_file(shared, path, &shared->build_id) : NULL;
}
