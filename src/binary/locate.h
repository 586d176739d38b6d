/* Finds the file that ran, and identifies it without reading symbols or DWARF. */
#pragma once

#include "base/text.h"
#include "binary/binary.h"
#include "model/reason.h"

/* Opens a file at the user's word. */
MUST_USE struct error *binary_open(const char *path, const struct search_options *options,
				   struct binary **binary);
/* On failure, `reason` is REASON_NO_BINARY or REASON_CHANGED_BINARY. */
MUST_USE struct error *binary_locate(const struct binary_identity *identity,
				     const struct search_options *options, struct binary **binary,
				     enum reason *reason);

struct elf_file;
/* Whether the file at the recorded path is still the one that ran. */
bool binary_is_as_recorded(const struct elf_file *file, const struct binary_identity *identity);

/* Appends what tells this file, and the search for its debug files, from every other. */
void binary_describe(const struct binary *binary, struct text *description);
