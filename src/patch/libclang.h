/* libclang, which only a patch needs, and so is loaded on first use.  */
#pragma once

#include <clang-c/Index.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/library.h"

extern struct library libclang;

/* CLANG(getCursorKind)(cursor) calls clang_getCursorKind(), which is looked up once. */
#define CLANG(function)                                                     \
	({                                                                  \
		static __typeof__(&clang_##function) _Atomic found_;        \
		if (!found_)                                                \
			found_ = LIBRARY_CALL(&libclang, clang_##function); \
		(__typeof__(&clang_##function))found_;                      \
	})

/* Disposes of the string. The caller frees the copy. */
char *libclang_string(CXString string);
/* Empty for what has no name. The caller frees it. */
char *cursor_name(CXCursor cursor);

/* A byte of a file. What a macro makes is at the macro's use. */
struct file_place {
	CXFile file;
	unsigned line, offset;
};

struct file_place file_place_of(CXSourceLocation location);
struct file_place cursor_place(CXCursor cursor);
struct file_place cursor_start(CXCursor cursor);
struct file_place cursor_end(CXCursor cursor);
/* Absolute, and without links. The caller frees it. */
char *libclang_path(CXFile file);
