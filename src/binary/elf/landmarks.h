/* Holds a file's symbols against the Go functions that a profile saw at its positions. */
#pragma once

#include "binary/elf/file.h"

/* One that the file has elsewhere or not at all; null if there is none, or no symbol table. */
const struct landmark *landmarks_find_missing(const struct elf_file *file,
					      const struct binary_identity *identity);
