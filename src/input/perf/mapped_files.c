#include "input/perf/mapped_files.h"

#include <string.h>

#include "base/file_time.h"
#include "base/memory.h"
#include "base/text.h"

static const char KERNEL_NAME[] = "[kernel.kallsyms]";
static const char DELETED_SUFFIX[] = " (deleted)";

void mapped_files_deinit(struct mapped_files *files)
{
	arena_deinit(&files->arena);
	map_deinit(&files->by_key);
	vector_deinit(&files->all);
	map_deinit(&files->build_ids);
}

static const char *keep(struct mapped_files *files, const char *text)
{
	return text ? arena_copy_string(&files->arena, text) : NULL;
}

/* Mappings of one file that differ in `run` stay apart. */
static struct mapped_file *intern_run(struct mapped_files *files,
				      const struct binary_identity *identity, uint64_t run)
{
	const uint64_t parts[] = {
		map_hash_string(identity->path),
		map_hash_string(identity->name),
		map_hash_string(identity->anchor ?: ""),
		map_hash(identity->build_id.bytes, identity->build_id.size),
		identity->kind,
		identity->device_major,
		identity->device_minor,
		identity->inode,
		identity->generation,
		run,
	};
	uint64_t key = map_hash(parts, sizeof(parts));
	struct mapped_file *file = map_get_pointer(&files->by_key, key);
	if (file)
		return file;
	file = ARENA_NEW(&files->arena, struct mapped_file, 1);
	file->key = key;
	file->identity = *identity;
	file->identity.path = keep(files, identity->path);
	file->identity.name = keep(files, identity->name);
	file->identity.anchor = keep(files, identity->anchor);
	map_put_pointer(&files->by_key, key, file);
	vector_push(&files->all, file);
	return file;
}

static struct mapped_file *intern(struct mapped_files *files,
				  const struct binary_identity *identity)
{
	return intern_run(files, identity, 0);
}

/*
 * An inode does not tell builds apart, since a file can be overwritten in place. Where that may
 * have happened during the recording, each mapping is judged on its own.
 */
static struct mapped_file *intern_mapping(struct mapped_files *files,
					  const struct binary_identity *identity, uint64_t time)
{
	const struct recording_span *span = &files->span;
	size_t known = files->all.count;
	struct mapped_file *file = intern(files, identity);
	struct stat status;
	if (files->all.count > known && span->created_at && identity->inode &&
	    !identity->build_id.size && stat(identity->path, &status) == 0) {
		int64_t written = file_written_at(&status);
		if (written > span->created_at && written <= span->modified_at)
			file->rewritten_at = written;
	}
	if (!file->rewritten_at)
		return file;
	struct mapped_file *run = intern_run(files, identity, time);
	run->rewritten_at = file->rewritten_at;
	return run;
}

struct mapped_file *mapped_files_anonymous(struct mapped_files *files, const char *name)
{
	return intern(files, &(struct binary_identity){ .path = name,
							.name = name,
							.kind = BINARY_ANONYMOUS,
							.position_kind = POSITION_ADDRESS });
}

static bool is_anonymous_memory(const char *path)
{
	static const char *const prefixes[] = { "//anon", "/dev/zero", "/anon_hugepage", "/SYSV",
						"[heap]", "[stack",    "[anon" };
	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++)
		if (text_starts_with(path, prefixes[i]))
			return true;
	return false;
}

struct mapped_file *mapped_files_user(struct mapped_files *files,
				      const struct binary_identity *recorded, uint32_t pid,
				      uint64_t time)
{
	struct binary_identity identity = *recorded;
	if (is_anonymous_memory(identity.path)) {
		AUTO_FREE char *name = memory_format("[JIT] tid %d", (int32_t)pid);
		return mapped_files_anonymous(files, name);
	}
	bool is_vdso = strcmp(identity.path, "[vdso]") == 0;
	if (!*identity.path || (!is_vdso && identity.path[0] == '[') ||
	    text_starts_with(identity.path, "/memfd:") ||
	    strstr(identity.path, "/libhugetlbfs.tmp."))
		return mapped_files_anonymous(files, *identity.path ? basename(identity.path)
								    : "[unknown]");

	/* A file now at the path of a deleted one is of use only if it can be checked. */
	AUTO_FREE char *path = memory_copy_string(identity.path);
	if (text_ends_with(path, DELETED_SUFFIX) && (identity.inode || identity.build_id.size))
		path[strlen(path) - strlen(DELETED_SUFFIX)] = '\0';
	identity.path = path;
	identity.name = basename(path);
	identity.pid = pid;
	identity.kind = is_vdso ? BINARY_VDSO : BINARY_USER;
	identity.position_kind = POSITION_FILE_OFFSET;
	return intern_mapping(files, &identity, time);
}

/* perf's name for a module, such as [dm_mod] for dm-mod.ko.xz; null if the path is no module's. */
static char *module_name(const char *path)
{
	if (path[0] == '[')
		return text_starts_with(path, KERNEL_NAME) ? NULL : memory_copy_string(path);
	const char *base = basename(path), *suffix = strstr(base, ".ko");
	if (!suffix || (suffix[3] && suffix[3] != '.'))
		return NULL;
	char *name = memory_format("[%.*s]", (int)(suffix - base), base);
	for (char *dash = name; (dash = strchr(dash, '-'));)
		*dash = '_';
	return name;
}

struct mapped_file *mapped_files_kernel(struct mapped_files *files,
					const struct binary_identity *recorded,
					uint64_t anchor_address)
{
	struct binary_identity identity = { .path = recorded->path,
					    .build_id = recorded->build_id,
					    .position_kind = POSITION_FROM_ANCHOR };
	AUTO_FREE char *module = module_name(recorded->path);
	if (module) {
		identity.name = module;
		identity.kind = BINARY_MODULE;
		return intern(files, &identity);
	}
	if (!text_starts_with(recorded->path, KERNEL_NAME))
		return mapped_files_anonymous(files, recorded->path);

	identity.anchor = recorded->path + strlen(KERNEL_NAME);
	if (!*identity.anchor || !anchor_address) {
		/* With KASLR the addresses alone would lead to the wrong instructions. */
		struct mapped_file *file = mapped_files_anonymous(files, KERNEL_NAME);
		file->is_unplaced_kernel = true;
		return file;
	}
	identity.path = identity.name = KERNEL_NAME;
	identity.kind = BINARY_KERNEL;
	return intern(files, &identity);
}

void mapped_files_note_build_id(struct mapped_files *files, const char *path, bool is_kernel,
				const struct build_id *id)
{
	AUTO_FREE char *module = is_kernel ? module_name(path) : NULL;
	uint64_t key = map_hash_string(is_kernel ? module ?: KERNEL_NAME : path);
	struct build_id *noted = map_get_pointer(&files->build_ids, key);
	if (!noted)
		map_put_pointer(&files->build_ids, key,
				arena_copy(&files->arena, id, 1, sizeof(*id)));
	else if (memcmp(noted, id, sizeof(*id)) != 0)
		noted->size = 0;
}

static bool is_on_same_device(const struct binary_identity *left,
			      const struct binary_identity *right)
{
	return left->device_major == right->device_major &&
	       left->device_minor == right->device_minor;
}

static bool is_other_file(const struct binary_identity *left, const struct binary_identity *right)
{
	return left->inode != right->inode || !is_on_same_device(left, right) ||
	       (left->generation && right->generation && left->generation != right->generation);
}

/*
 * The header's table goes by path, and is made when the recording ends. If one path stood for
 * several files, as after a rebuild or in containers, it cannot say which of them it describes.
 */
static void drop_ambiguous_build_ids(struct mapped_files *files)
{
	CLEANUP(map_deinit) struct map first_at_path = { 0 };
	vector_for_each(file, &files->all) {
		struct binary_identity *identity = &(*file)->identity;
		uint64_t key = map_hash_string(identity->path);
		struct build_id *noted = map_get_pointer(&files->build_ids, key);
		if (!noted || !identity->inode)
			continue;
		const struct binary_identity *first = map_get_pointer(&first_at_path, key);
		if (first && is_other_file(first, identity))
			noted->size = 0;
		if (!first || !first->generation)
			map_put_pointer(&first_at_path, key, identity);
	}
}

/*
 * Whether the file was written after a mapping's last sample, or may have been. A program cannot be
 * overwritten while it runs, so one that was written before that sample is the one that ran.
 */
static bool was_rewritten_after_use(const struct recording_span *span,
				    const struct mapped_file *file)
{
	/* Nanoseconds for perf to start and end. With more, the file was reused or perf idled. */
	const uint64_t most_overhead = 5000000000;
	if (!file->rewritten_at)
		return false;
	uint64_t lifetime = (uint64_t)(span->modified_at - span->created_at);
	if (lifetime - MIN(lifetime, span->last - span->first) > most_overhead)
		return (uint64_t)(span->modified_at - file->rewritten_at) <
		       span->last - file->last_sampled;
	return !file->last_sampled ||
	       (uint64_t)(file->rewritten_at - span->created_at) > file->last_sampled - span->first;
}

/* A copy of a recording is written faster than its samples came. */
static bool is_original(const struct recording_span *span)
{
	/* Files' times lag by up to a tick of the scheduler. */
	const uint64_t tick = 10000000;
	return span->created_at &&
	       (uint64_t)(span->modified_at - span->created_at) + tick >= span->last - span->first;
}

/*
 * Two containers can have files with one path and one inode number, since each new file system
 * counts from the start. `namesakes` has the first of each such set.
 */
static uint64_t copy_key_of(const struct binary_identity *binary, struct map *namesakes,
			    const struct recording_span *span)
{
	/* The last time, to the nanosecond, tells this recording from every other. */
	uint64_t key = map_mix(map_mix(map_hash_string(binary->path), binary->inode), span->last);
	const struct binary_identity *first = map_get_pointer(namesakes, key);
	if (first && !is_on_same_device(first, binary))
		return map_mix(map_mix(key, binary->device_major), binary->device_minor);
	map_put_pointer(namesakes, key, (void *)binary);
	return key;
}

/* From the kernel's mapping, else from the header's table; or null. */
static const struct build_id *find_kernel_id(const struct mapped_files *files)
{
	vector_for_each(file, &files->all)
		if ((*file)->identity.kind == BINARY_KERNEL && (*file)->identity.build_id.size)
			return &(*file)->identity.build_id;
	return map_get_pointer(&files->build_ids, map_hash_string(KERNEL_NAME));
}

void mapped_files_identify(const struct mapped_files *files, const struct mapped_file *file,
			   struct binary_identity *binary)
{
	const struct recording_span *span = &files->span;
	bool is_gone = was_rewritten_after_use(span, file);
	binary->recorded_at = is_gone ? span->created_at : span->modified_at;
	const char *name = binary->kind == BINARY_MODULE ? binary->name : binary->path;
	const struct build_id *noted = map_get_pointer(&files->build_ids, map_hash_string(name));
	/* The table describes the file that was at the path when the recording ended. */
	if (noted && !binary->build_id.size && !file->rewritten_at) {
		binary->build_id = *noted;
		binary->is_id_by_local_path = files->is_of_this_host && is_original(span);
	}
}

void mapped_files_finish(struct mapped_files *files, const struct binary_identity *common)
{
	const struct recording_span *span = &files->span;
	CLEANUP(map_deinit) struct map namesakes = { 0 };
	drop_ambiguous_build_ids(files);
	const struct build_id *kernel_id = find_kernel_id(files);
	vector_for_each(file, &files->all) {
		if (!(*file)->is_used)
			continue;
		struct binary_identity *binary =
			&files->tally->recording->binaries.items[(*file)->binary];
		binary->machine = common->machine;
		if (binary->kind == BINARY_ANONYMOUS)
			continue;
		binary->kernel_release = tally_string(files->tally, common->kernel_release);
		if (binary->kind == BINARY_MODULE && kernel_id)
			binary->kernel_id = *kernel_id;
		mapped_files_identify(files, *file, binary);
		if (binary->inode && !binary->build_id.size)
			binary->copy_key = copy_key_of(binary, &namesakes, span);
	}
}
