#include "profile/source_file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "binary/containers.h"

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

void source_files_deinit(struct source_files *files)
{
	arena_deinit(&files->arena);
	map_deinit(&files->by_path);
	map_deinit(&files->by_inode);
}

/* `container` is as from container_root_of(). A container's path never leads out of the prefix. */
static char *relocate(const struct source_options *options, const char *container, const char *path)
{
	if (!options->prefix)
		return container && *container ? path_inside(container, path)
					       : memory_copy_string(path);
	path += strspn(path, "/");
	for (unsigned level = 0; level < options->prefix_strip && strchr(path, '/'); level++) {
		path = strchr(path, '/');
		path += strspn(path, "/");
	}
	AUTO_FREE char *folder = path_resolved(options->prefix);
	if (container || path_root_length(folder))
		return path_inside(strcmp(folder, "/") ? folder : "", path);
	return memory_format("%s%s%s", options->prefix,
			     text_ends_with(options->prefix, "/") ? "" : "/", path);
}

/* Like a compiler, takes LF, CRLF and a lone CR each as the end of a line. */
static void split_lines(struct source_file *file, struct arena *arena, char *text)
{
	AUTO_VECTOR(uint32_t) starts = { 0 };
	file->text = text;
	if (text_starts_with(text, BYTE_ORDER_MARK))
		text += strlen(BYTE_ORDER_MARK);
	while (*text) {
		vector_push(&starts, (uint32_t)(text - file->text));
		char *end = text + strcspn(text, "\r\n");
		text = end + (text_starts_with(end, "\r\n") ? 2 : *end != '\0');
		*end = '\0';
	}
	file->line_count = (uint32_t)starts.count;
	file->line_starts = ARENA_COPY_VECTOR(arena, &starts);
}

/* Returns the problem, if any. */
static const char *read_text(struct source_file *file, struct arena *arena, size_t size)
{
	int descriptor = path_open(file->path);
	FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "r");
	if (!stream)
		return strerror(errno);
	AUTO_FREE char *text = ALLOCATE(char, size + 1);
	size = fread(text, 1, size, stream);
	const char *problem = ferror(stream) ? strerror(errno) : NULL;
	fclose(stream);
	if (!problem && strlen(text) < size)
		problem = "Not text in ASCII or UTF-8";
	if (!problem)
		split_lines(file, arena, arena_copy_text(arena, text, size));
	return problem;
}

static const char *read_source(struct source_files *files, struct source_file *file)
{
	/* The path comes from a binary, and merely opening a FIFO or a device can block. */
	struct stat status;
	if (path_stat(file->path, &status) != 0)
		return strerror(errno);
	if (!S_ISREG(status.st_mode))
		return "Not a regular file";
	if (status.st_size > SOURCE_MAX_BYTES)
		return strerror(EFBIG);

	/* A file can have no end of paths, but takes memory once. */
	const uint64_t inode[] = { status.st_dev, status.st_ino };
	uint64_t key = map_hash(inode, sizeof(inode));
	const struct source_file *same = map_get_pointer(&files->by_inode, key);
	if (same) {
		const char *path = file->path;
		*file = *same;
		file->path = path;
		return same->problem;
	}
	map_put_pointer(&files->by_inode, key, file);
	file->modified = status.st_mtim;
	return read_text(file, &files->arena, (size_t)status.st_size);
}

const struct source_file *source_files_get(struct source_files *files, const char *binary,
					   const char *path)
{
	uint64_t key = map_mix(map_hash_string(binary), map_hash_string(path));
	struct source_file *file = map_get_pointer(&files->by_path, key);
	if (file)
		return file;
	AUTO_FREE char *container = container_root_of(binary);
	AUTO_FREE char *relocated = relocate(&files->options, container, path);
	file = ARENA_NEW(&files->arena, struct source_file, 1);
	file->path = arena_copy_string(&files->arena, relocated);
	bool is_out_of_reach = container && !*container && !files->options.prefix;
	file->problem =
		is_out_of_reach ? "The program ran in a container" : read_source(files, file);
	map_put_pointer(&files->by_path, key, file);
	return file;
}

bool source_files_suggest_strip(const struct source_files *files, const char *binary,
				const char *path, unsigned *strip)
{
	AUTO_FREE char *container = container_root_of(binary);
	struct stat status;
	struct source_options tried = { .prefix = files->options.prefix };
	for (const char *rest = path; tried.prefix && rest; rest = strchr(rest + 1, '/')) {
		AUTO_FREE char *relocated = relocate(&tried, container, path);
		*strip = tried.prefix_strip++;
		if (*strip != files->options.prefix_strip && path_stat(relocated, &status) == 0)
			return true;
	}
	return false;
}

const char *source_file_line(const struct source_file *file, uint32_t number)
{
	return number && number <= file->line_count ? file->text + file->line_starts[number - 1]
						    : NULL;
}
