/*
 * File names. One that starts with /proc/PID/root means what it does to that process: here, unlike
 * in a system call, no link and no ".." in it leads out of the process's root.
 */
#pragma once

#include <stddef.h>
#include <sys/stat.h>

/* The length of the /proc/PID/root that the path starts with, or 0. */
size_t path_root_length(const char *path);

/* As stat(2). */
int path_stat(const char *path, struct stat *status);
/* Opens a regular file for reading, and nothing else; else gives -1 and sets errno. */
int path_open(const char *path);

/* What a symbolic link holds, or null. The caller frees it. */
char *path_link_target(const char *path);
/*
 * What `path` names if the resolved folder `root` is taken for "/", so that no link and no ".."
 * leads out of it; empty for a loop of links. The caller frees it.
 */
char *path_inside(const char *root, const char *path);
/* Without symbolic links, if the file exists. The caller frees these. */
char *path_resolved(const char *path);
char *path_folder(const char *path);
