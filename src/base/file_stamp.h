/* Telling cheaply whether a file has appeared, changed or gone. */
#pragma once

#include <stdint.h>

/* A hash of the file's inode, size and times; 0 if there is no such file. */
uint64_t file_stamp(const char *path);

/* A file that a result came from, or that was looked for in vain. */
struct dependency {
	const char *path;
	uint64_t stamp;
};
