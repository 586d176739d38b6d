/* The words of a command line. */
#pragma once

#include <stddef.h>

struct word_list {
	const char **items;
	size_t count;
};

/* The word as a POSIX shell must be given it, in quotes only if it needs them. The caller frees. */
char *shell_quote(const char *word);
