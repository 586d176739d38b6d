#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/memory.h"
#include "base/text.h"

struct error *error_create(const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	char *message = memory_format_list(format, arguments);
	va_end(arguments);
	struct error *error = ALLOCATE(struct error, 1);
	error->message = message;
	return error;
}

void error_destroy(struct error *error)
{
	if (error)
		free(error->message);
	free(error);
}

__attribute__((format(printf, 2, 0))) static void print_line(const char *label, const char *format,
							     va_list arguments)
{
	AUTO_FREE char *message = memory_format_list(format, arguments);
	AUTO_FREE char *printable = text_printable(message);
	fprintf(stderr, "dtprof: %s%s\n", label, printable);
}

void print_notice(const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	print_line("", format, arguments);
	va_end(arguments);
}

void print_warning(const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	print_line("warning: ", format, arguments);
	va_end(arguments);
}
