#include "patch/libclang.h"

#include <string.h>

#include "base/memory.h"
#include "base/path.h"
#include "config.h"

struct library libclang = { LIBCLANG_SONAME, .package = "libclang-dev" };

char *libclang_string(CXString string)
{
	char *copy = memory_copy_string(CLANG(getCString)(string) ?: "");
	CLANG(disposeString)(string);
	return copy;
}

char *cursor_name(CXCursor cursor)
{
	char *name = libclang_string(CLANG(getCursorSpelling)(cursor));
	/* Since version 16, libclang describes what has no name. */
	if (strstr(name, "(unnamed ") || strstr(name, "(anonymous "))
		*name = '\0';
	return name;
}

struct file_place file_place_of(CXSourceLocation location)
{
	struct file_place place;
	CLANG(getExpansionLocation)(location, &place.file, &place.line, NULL, &place.offset);
	return place;
}

struct file_place cursor_place(CXCursor cursor)
{
	return file_place_of(CLANG(getCursorLocation)(cursor));
}

struct file_place cursor_start(CXCursor cursor)
{
	return file_place_of(CLANG(getRangeStart)(CLANG(getCursorExtent)(cursor)));
}

struct file_place cursor_end(CXCursor cursor)
{
	return file_place_of(CLANG(getRangeEnd)(CLANG(getCursorExtent)(cursor)));
}

char *libclang_path(CXFile file)
{
	AUTO_FREE char *path = libclang_string(CLANG(File_tryGetRealPathName)(file));
	AUTO_FREE char *name = libclang_string(CLANG(getFileName)(file));
	return path_resolved(*path ? path : name);
}
