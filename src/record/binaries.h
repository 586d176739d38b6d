/* Notes which build of each binary the recorded processes run, and keeps copies. */
#pragma once

#include <sys/types.h>

#include "base/arena.h"
#include "base/map.h"
#include "input/recording.h"
#include "record/held_files.h"

/* Zeroed but for `keeps_copies`, it has seen nothing. */
struct binary_watch {
	bool keeps_copies;
	struct map ages;      /* how often a process was met, by its pid and program */
	struct map by_file;   /* to a build id, by the file's inode and times */
	struct map by_path;   /* to the first build id that was seen there */
	struct map by_use;    /* to a build id, by pid and path */
	struct map by_inode;  /* to a build id, by the path, device and inode of a container's
				 mapping */
	struct map first_met; /* the number of the sweep, by pid */
	uint64_t sweeps;
	size_t calls_to_skip; /* before the next sweep */
	struct held_files held;
	struct arena arena;
};

void binary_watch_deinit(struct binary_watch *watch);

/* Notes a program before it starts, since it may end and be rebuilt between two polls. */
void binary_watch_program(struct binary_watch *watch, const char *path);
/* Looks at what a process and its descendants have mapped. Call it at a steady pace. */
void binary_watch_look(struct binary_watch *watch, pid_t pid);
/* Looks at the processes of all containers. Call it at the same pace. */
void binary_watch_sweep(struct binary_watch *watch);
/*
 * The build at `path` that a process ran, which began at `started`, in nanoseconds since 1970. If
 * that cannot be told, it is an id that no file has.
 */
struct build_id binary_watch_build(struct binary_watch *watch, pid_t pid, int64_t started,
				   const char *path);
/* Keeps the other binaries that have samples or callers. The hits must have their pids. */
void binary_watch_finish(struct binary_watch *watch, const struct recording *recording);
