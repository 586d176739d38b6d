/* Words in a command that is printed for the user to run. */
#pragma once

/* The word as a POSIX shell must be given it, in quotes only if it needs them. The caller frees. */
char *shell_quote(const char *word);
