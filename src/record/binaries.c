#include "record/binaries.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <sys/sysmacros.h>

#include "base/file_time.h"
#include "base/memory.h"
#include "base/path.h"
#include "binary/containers.h"
#include "binary/elf/build_id.h"
#include "binary/kept_copies.h"
#include "binary/locate.h"

/* No file has this id. */
static const struct build_id UNKNOWN_BUILD = { .size = 1 };

void binary_watch_deinit(struct binary_watch *watch)
{
	map_deinit(&watch->ages);
	map_deinit(&watch->by_file);
	map_deinit(&watch->by_path);
	map_deinit(&watch->by_use);
	map_deinit(&watch->by_inode);
	map_deinit(&watch->first_met);
	held_files_deinit(&watch->held);
	arena_deinit(&watch->arena);
}

static void close_file(struct elf_file **file)
{
	elf_file_destroy(*file);
}
#define AUTO_ELF_FILE CLEANUP(close_file) struct elf_file

static struct elf_file *open_or_null(const char *path)
{
	struct elf_file *file;
	error_destroy(elf_file_open(path, &file));
	return file;
}

/* One warning is enough, since the next copy would fail alike. */
static void check_copy(struct binary_watch *watch, struct error *error)
{
	if (!error)
		return;
	print_warning("%s. Report before you rebuild it", error->message);
	error_destroy(error);
	watch->keeps_copies = false;
}

static void keep(struct binary_watch *watch, const struct elf_file *file, const char *path)
{
	if (watch->keeps_copies)
		check_copy(watch, kept_copy_add(file, path));
}

/* These are seldom rebuilt, so they are copied only at the end, and only if they have samples. */
static bool is_of_the_system(const char *path)
{
	return text_starts_with(path, "/lib") ||
	       (text_starts_with(path, "/usr/") && !text_starts_with(path, "/usr/local/"));
}

/* Reads and keeps a file the first time that it is met. */
static struct build_id *take_file(struct binary_watch *watch, const struct elf_file *file,
				  const char *path)
{
	const uint64_t parts[] = { map_hash_string(path), file->status.st_dev, file->status.st_ino,
				   (uint64_t)nanoseconds_of(file->status.st_ctim) };
	uint64_t key = map_hash(parts, sizeof(parts));
	struct build_id *id = map_get_pointer(&watch->by_file, key);
	if (id)
		return id;
	id = ARENA_NEW(&watch->arena, struct build_id, 1);
	*id = elf_file_id(file);
	map_put_pointer(&watch->by_file, key, id);
	if (!map_get(&watch->by_path, parts[0]))
		map_put_pointer(&watch->by_path, parts[0], id);
	if (!is_of_the_system(path) && !path_root_length(file->path))
		keep(watch, file, path);
	return id;
}

void binary_watch_program(struct binary_watch *watch, const char *path)
{
	AUTO_FREE char *resolved = path_resolved(path);
	AUTO_ELF_FILE *file = open_or_null(resolved);
	if (file)
		take_file(watch, file, resolved);
}

static uint64_t use_key(pid_t pid, const char *path)
{
	return map_mix(map_hash_string(path), (uint64_t)pid);
}

/* A file overwritten in place keeps its inode. A key that two builds share names neither. */
static void vote(struct map *builds, uint64_t key, const struct build_id *id)
{
	const struct build_id *earlier = map_get_pointer(builds, key);
	bool agrees = id && (!earlier || build_id_equals(earlier, id));
	map_put_pointer(builds, key, (void *)(agrees ? id : &UNKNOWN_BUILD));
}

static uint64_t inode_key(const char *path, dev_t device, uint64_t inode)
{
	return map_mix(map_mix(map_hash_string(path), device), inode);
}

/* `rest` is what follows the permissions in /proc/PID/maps: "OFFSET MAJOR:MINOR INODE PATH". */
static void take_mapping(struct binary_watch *watch, pid_t pid, bool is_contained, char *rest)
{
	const char *path = strchr(rest, '/');
	if (!path)
		return;
	AUTO_FREE char *reachable = is_contained ? container_path(pid, path) : NULL;
	AUTO_ELF_FILE *file = open_or_null(reachable ?: path);
	if (!file)
		return;
	unsigned major = (unsigned)strtoul(strchr(rest, ' '), &rest, 16);
	unsigned minor = (unsigned)strtoul(rest + 1, &rest, 16);
	uint64_t inode = strtoull(rest, NULL, 10);
	/* A process may have changed its root since. overlayfs may set an inode's high bits. */
	if (is_contained && (uint32_t)file->status.st_ino != (uint32_t)inode)
		return;
	struct build_id *id = take_file(watch, file, path);
	map_put_pointer(&watch->by_use, use_key(pid, path), id);
	if (!is_contained || !watch->keeps_copies)
		return;
	dev_t device = makedev(major, minor);
	vote(&watch->by_inode, inode_key(path, device, inode), id);
	/* perf spells the path as the process does, if it sees the mapping being made. */
	vote(&watch->by_inode, inode_key(reachable + path_root_length(reachable), device, inode),
	     id);
	held_files_add(&watch->held, TAKE(file), id);
}

/* /proc/PID/maps adds " (deleted)" to the path of a replaced file, so that is not found. */
static void read_mappings(struct binary_watch *watch, pid_t pid)
{
	static const char CODE[] = " r-xp ";
	AUTO_FREE char *name = memory_format("/proc/%d/maps", pid), *line = NULL;
	FILE *maps = fopen(name, "re");
	if (!maps)
		return;
	bool is_contained = process_is_contained(pid);
	for (size_t capacity = 0; getline(&line, &capacity, maps) > 0;) {
		line[strcspn(line, "\n")] = '\0';
		char *permissions = strchr(line, ' ');
		if (permissions && text_starts_with(permissions, CODE))
			take_mapping(watch, pid, is_contained, permissions + strlen(CODE));
	}
	fclose(maps);
}

/* False if the process is gone. */
static bool look_at_process(struct binary_watch *watch, pid_t pid)
{
	AUTO_FREE char *program = memory_format("/proc/%d/exe", pid);
	struct stat status;
	if (stat(program, &status) < 0)
		return false;
	uint64_t key = map_mix((uint64_t)pid, status.st_ino), age = map_get(&watch->ages, key) + 1;
	map_put(&watch->ages, key, age);
	/* Reading the mappings stalls a process, so do it at looks 1, 2, 4, 8 and so on. */
	if (!(age & (age - 1)))
		read_mappings(watch, pid);
	return true;
}

void binary_watch_sweep(struct binary_watch *watch)
{
	/* In sweeps. A container's start takes a few seconds; later, a process seldom changes. */
	enum { YOUTH = 60, LATER_INTERVAL = 20 };
	/* Sweeping this many processes at every call takes about 5% of a processor. */
	enum { PROCESSES_PER_CALL = 1000 };
	if (watch->calls_to_skip) {
		watch->calls_to_skip--;
		return;
	}
	pid_vector pids = { 0 };
	processes_list(&pids);
	watch->calls_to_skip = pids.count / PROCESSES_PER_CALL;
	watch->sweeps++;
	vector_for_each(pid, &pids) {
		uint64_t first = map_get(&watch->first_met, (uint64_t)*pid) ?: watch->sweeps;
		map_put(&watch->first_met, (uint64_t)*pid, first);
		uint64_t age = watch->sweeps - first;
		bool is_due = (first > 1 && age < YOUTH) || age % LATER_INTERVAL == 0;
		if (is_due && process_is_contained(*pid))
			look_at_process(watch, *pid);
	}
	vector_deinit(&pids);
}

void binary_watch_look(struct binary_watch *watch, pid_t pid)
{
	if (!look_at_process(watch, pid))
		return;
	/* Each thread lists only the children that it started. */
	AUTO_FREE char *pattern = memory_format("/proc/%d/task/*/children", pid), *word = NULL;
	CLEANUP(globfree) glob_t lists = { 0 };
	glob(pattern, GLOB_NOSORT, NULL, &lists);
	for (size_t i = 0, capacity = 0; i < lists.gl_pathc; i++) {
		FILE *children = fopen(lists.gl_pathv[i], "re");
		if (!children)
			continue;
		while (getdelim(&word, &capacity, ' ', children) > 0)
			binary_watch_look(watch, (pid_t)strtol(word, NULL, 10));
		fclose(children);
	}
}

struct build_id binary_watch_build(struct binary_watch *watch, pid_t pid, int64_t started,
				   const char *path)
{
	const struct build_id *id = map_get_pointer(&watch->by_use, use_key(pid, path));
	if (id)
		return *id;
	AUTO_ELF_FILE *file = open_or_null(path);
	if (!file || nanoseconds_of(file->status.st_ctim) > started)
		return UNKNOWN_BUILD;
	/* A process that was forked may still have run an earlier build. */
	id = take_file(watch, file, path);
	return build_id_equals(id, map_get_pointer(&watch->by_path, map_hash_string(path)))
		       ? *id
		       : UNKNOWN_BUILD;
}

static bool keep_if_held(struct binary_watch *watch, const struct build_id *id)
{
	const struct held_binary *held = held_files_find(&watch->held, id);
	if (held && watch->keeps_copies)
		check_copy(watch, held_binary_keep(held));
	return held;
}

/* Null if the file at the binary's path is no longer the one that ran. */
static const struct build_id *keep_if_unchanged(struct binary_watch *watch,
						const struct binary_identity *binary)
{
	if (binary->kind != BINARY_USER)
		return NULL;
	dev_t device = makedev(binary->device_major, binary->device_minor);
	const struct build_id *contained =
		binary->build_id.size
			? &binary->build_id
			: map_get_pointer(&watch->by_inode,
					  inode_key(binary->path, device, binary->inode));
	if (contained && keep_if_held(watch, contained))
		return contained;
	AUTO_ELF_FILE *file = open_or_null(binary->path);
	if (!file || !binary_is_as_recorded(file, binary))
		return NULL;
	keep(watch, file, binary->path);
	return take_file(watch, file, binary->path);
}

void binary_watch_finish(struct binary_watch *watch, const struct recording *recording)
{
	if (!watch->keeps_copies)
		return;
	CLEANUP(map_deinit) struct map builds = { 0 };
	CLEANUP(map_deinit) struct map unchanged = { 0 };
	for (size_t i = 0; i < recording->binaries.count; i++) {
		const struct build_id *id = keep_if_unchanged(watch, &recording->binaries.items[i]);
		if (id)
			map_put_pointer(&unchanged, i, (void *)id);
	}
	vector_for_each(hit, &recording->hits) {
		const struct caller frame = { .call = hit->site, .outer = hit->caller };
		for (const struct caller *at = &frame; at;
		     at = recording_caller(recording, at->outer)) {
			const struct binary_identity *binary =
				&recording->binaries.items[at->call.binary];
			if (!binary->copy_key)
				continue;
			uint64_t use = use_key((pid_t)hit->context.pid, binary->path);
			const struct build_id *id = map_get_pointer(&unchanged, at->call.binary);
			vote(&builds, binary->copy_key, id ?: map_get_pointer(&watch->by_use, use));
		}
	}
	vector_for_each(binary, &recording->binaries) {
		const struct build_id *id = map_get_pointer(&builds, binary->copy_key);
		if (id && id != &UNKNOWN_BUILD && watch->keeps_copies)
			check_copy(watch, kept_copy_name(binary->copy_key, id));
	}
}
