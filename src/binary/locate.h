/* Finding the file that ran, and what can be said of it without reading symbols or DWARF. */
#pragma once

#include "base/file_stamp.h"
#include "base/text.h"
#include "binary/binary.h"
#include "model/reason.h"

/* Each may be null. The strings must outlast the binary. */
struct search_options {
	const char *vmlinux, *symfs, *debug_dir;
};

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

const char *binary_path(const struct binary *binary);
/* The address of the code or data at this offset in the file. */
bool binary_address_of_offset(const struct binary *binary, uint64_t offset, uint64_t *address);
/* The address that a module's code was given; 0 for any other file. */
uint64_t binary_module_base(const struct binary *binary);
/* Appends what tells this file, and the search for its debug files, from every other. */
void binary_describe(const struct binary *binary, struct text *description);

/* After binary_load(): the other files that were used, or looked for in vain. */
const struct dependency *binary_dependencies(const struct binary *binary, size_t *count);
bool binary_has_dwarf(const struct binary *binary);
/* Why some or all debug information is missing, and the remedy; else null. */
const char *binary_debug_problem(const struct binary *binary);
