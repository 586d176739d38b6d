#include "base/file_stamp.h"

#include "base/map.h"
#include "base/path.h"

uint64_t file_stamp(const char *path)
{
	struct stat status;
	if (path_stat(path, &status))
		return 0;
	/* The change time is among them because no program can set it back. */
	const int64_t parts[] = {
		(int64_t)status.st_ino, status.st_size,	       status.st_mtim.tv_sec,
		status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec,
	};
	return map_hash(parts, sizeof(parts)) | 1;
}
