#include "binary/containers.h"

#include <dirent.h>
#include <string.h>
#include <unistd.h>

#include "base/map.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "binary/kept_copies.h"

/* Equal for processes with one mount namespace and one root; 0 if it cannot be told. */
static uint64_t view_of(const char *process)
{
	AUTO_FREE char *namespace_path = memory_format("%s/ns/mnt", process);
	AUTO_FREE char *root_path = memory_format("%s/root", process);
	struct stat namespace, root;
	if (stat(namespace_path, &namespace) || stat(root_path, &root))
		return 0;
	return map_mix(map_mix(namespace.st_ino, root.st_dev), root.st_ino);
}

static uint64_t foreign_view_of(pid_t pid)
{
	AUTO_FREE char *process = memory_format("/proc/%d", pid);
	uint64_t view = view_of(process);
	return view && view != view_of("/proc/self") ? view : 0;
}

bool process_is_contained(pid_t pid)
{
	return foreign_view_of(pid);
}

void processes_list(pid_vector *pids)
{
	DIR *folder = opendir("/proc");
	if (!folder)
		return;
	for (const struct dirent *entry; (entry = readdir(folder));) {
		pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
		if (pid)
			vector_push(pids, pid);
	}
	closedir(folder);
}

void containers_list(pid_vector *pids)
{
	CLEANUP(map_deinit) struct map seen = { 0 };
	pid_vector all = { 0 };
	processes_list(&all);
	vector_for_each(pid, &all) {
		uint64_t view = foreign_view_of(*pid);
		if (!view || map_get(&seen, view))
			continue;
		map_put(&seen, view, 1);
		vector_push(pids, *pid);
	}
	vector_deinit(&all);
}

char *container_path(pid_t pid, const char *mapped_path)
{
	AUTO_FREE char *root = memory_format("/proc/%d/root", pid), *top = path_link_target(root);
	/* Under chroot, /proc/PID/maps has the root's own path before each file's. */
	if (top && text_starts_with(mapped_path, top) && mapped_path[strlen(top)] == '/')
		mapped_path += strlen(top);
	return memory_format("%s%s", root, mapped_path);
}

char *container_root_of(const char *path)
{
	AUTO_FREE char *resolved = path_resolved(path);
	int length = (int)path_root_length(resolved);
	return length || kept_copy_is_of_container(resolved)
		       ? memory_format("%.*s", length, resolved)
		       : NULL;
}
