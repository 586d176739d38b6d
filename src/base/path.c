#include "base/path.h"

#include <string.h>

#include "base/memory.h"

char *path_resolved(const char *path)
{
	return realpath(path, NULL) ?: memory_copy_string(path);
}

char *path_folder(const char *path)
{
	char *folder = path_resolved(path), *slash = strrchr(folder, '/');
	*(slash ?: folder) = '\0';
	return folder;
}
