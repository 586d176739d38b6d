/* Allocation that cannot fail: when memory runs out, the process ends with a message. */
#pragma once

#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include "base/macros.h"

_Noreturn void memory_exhausted(void);

/* Zeroed. */
void *memory_allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));
char *memory_copy_string(const char *string) __attribute__((returns_nonnull));
char *memory_format(const char *format, ...) PRINTF_LIKE(1) __attribute__((returns_nonnull));
char *memory_format_list(const char *format, va_list arguments)
	__attribute__((format(printf, 1, 0)));

#define ALLOCATE(type, count) ((type *)memory_allocate(count, sizeof(type)))

/* Starts to bring the bytes into the processor's cache. They need not be readable. */
static inline void memory_prefetch(const void *bytes, size_t size)
{
	enum { CACHE_LINE = 64 };
	for (size_t at = 0; at < size; at += CACHE_LINE)
		__builtin_prefetch((const char *)bytes + at);
}

static inline void memory_release(void *variable)
{
	free(*(void **)variable);
}
#define AUTO_FREE CLEANUP(memory_release)

/* Takes a pointer out of a variable, so that the variable's cleanup leaves it alone. */
#define TAKE(variable)                         \
	({                                     \
		__auto_type taken_ = variable; \
		(variable) = NULL;             \
		taken_;                        \
	})
