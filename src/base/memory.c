#include "base/memory.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

void memory_exhausted(void)
{
	fputs("dtprof: out of memory; raise the limit (ulimit -v), or use fewer threads (-j 1)\n",
	      stderr);
	_exit(EXIT_FAILURE);
}

static void *checked(void *block)
{
	if (!block)
		memory_exhausted();
	return block;
}

void *memory_allocate(size_t count, size_t size)
{
	/* glibc's malloc() takes blocks up to this size from its tcache, but calloc() does not. */
	enum { TCACHE_LIMIT = 1024 };
	if (count <= TCACHE_LIMIT && size <= TCACHE_LIMIT && count * size <= TCACHE_LIMIT)
		return memset(memory_resize(NULL, count, size), 0, count * size);
	return checked(calloc(count ?: 1, size ?: 1));
}

void *memory_resize(void *block, size_t count, size_t size)
{
	return checked(reallocarray(block, count ?: 1, size ?: 1));
}

char *memory_copy_string(const char *string)
{
	return checked(strdup(string));
}

char *memory_format_list(const char *format, va_list arguments)
{
	char *text;
	return checked(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *memory_format(const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	char *text = memory_format_list(format, arguments);
	va_end(arguments);
	return text;
}
