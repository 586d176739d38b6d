/* Boot images and compressed modules, as the ELF files that they hold. */
#pragma once

#include "binary/binary.h"
#include "binary/elf/file.h"

/* By its first bytes, whatever its name. */
bool packed_file_is_at(const char *path);
/* arm64's Image needs a symbol list from `options`. Errors leave the path to the caller. */
MUST_USE struct error *packed_file_open(const char *path, const struct search_options *options,
					struct elf_file **file);
/* A stand-in with no contents, which claims to be the recorded build; see binary_unpack(). */
struct elf_file *packed_file_assume(const char *path, const struct binary_identity *identity);
