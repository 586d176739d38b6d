/*
 * Shared libraries that are loaded on first need, so that a run without that need pays nothing.
 *
 *	static struct library archive = { "libarchive.so.13", .package = "libarchive13" };
 *	TRY(library_load(&archive));
 *	reader = LIBRARY_CALL(&archive, archive_read_new)();
 */
#pragma once

#include "base/error.h"

struct library {
	const char *soname, *package; /* Debian's */
	void *_Atomic handle;
};

/* Thread-safe. */
MUST_USE struct error *library_load(struct library *library);
/* Of a loaded library. The soname promises the function, so its absence ends the process. */
void *library_function(const struct library *library, const char *name)
	__attribute__((returns_nonnull));

/* The function, with the type that the library's header gives it. */
#define LIBRARY_CALL(library, function) \
	((__typeof__(&(function)))library_function(library, #function))
