/* When a file was written, in nanoseconds since 1970. */
#pragma once

#include <stdint.h>
#include <sys/stat.h>

#include "base/macros.h"

static inline int64_t nanoseconds_of(struct timespec time)
{
	return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

/*
 * `cp -p` sets the modification time back, but cannot set the change time. A new hard link moves
 * that too, though, and perf makes one to each binary that it sees.
 */
static inline int64_t file_written_at(const struct stat *status)
{
	int64_t modified = nanoseconds_of(status->st_mtim);
	return status->st_nlink > 1 ? modified : MAX(modified, nanoseconds_of(status->st_ctim));
}
