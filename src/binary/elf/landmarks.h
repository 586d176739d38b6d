/* Holds a Go program's line table against the lines that its runtime wrote into a profile. */
#pragma once

#include "binary/elf/file.h"

/* One that the file does not have; null if there is none, or if the file cannot tell. */
const struct landmark *landmarks_find_missing(const struct elf_file *file,
					      const struct binary_identity *identity);
