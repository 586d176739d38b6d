/* Processes that see other files than dtprof does: in another mount namespace, or under chroot. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

#include "base/vector.h"

typedef VECTOR(pid_t) pid_vector;

/* False too if the process is gone, or may not be looked at. */
bool process_is_contained(pid_t pid);
/* Appends every process of the machine. */
void processes_list(pid_vector *pids);
/* Appends one process of each container. */
void containers_list(pid_vector *pids);
/* The name under /proc/PID/root of a file that the process has mapped. The caller frees it. */
char *container_path(pid_t pid, const char *mapped_path);
/*
 * The /proc/PID/root that a file is in; empty for a kept copy of a container's file; null for a
 * file of the host. The caller frees it.
 */
char *container_root_of(const char *path);
