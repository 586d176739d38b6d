/*
 * A function that can fail returns `struct error *`: null for success, else an error that the
 * caller owns. Its message names the file, the cause and the remedy.
 */
#pragma once

#include "base/macros.h"

struct error {
	char *message;
};

MUST_USE struct error *error_create(const char *format, ...) PRINTF_LIKE(1)
	__attribute__((returns_nonnull));
void error_destroy(struct error *error);

/* Returns from the calling function if `call` fails. */
#define TRY(call)                                \
	do {                                     \
		struct error *failure_ = (call); \
		if (failure_)                    \
			return failure_;         \
	} while (0)

/* Print one line on standard error, with control characters made harmless. Thread-safe. */
void print_notice(const char *format, ...) PRINTF_LIKE(1);
void print_warning(const char *format, ...) PRINTF_LIKE(1);
